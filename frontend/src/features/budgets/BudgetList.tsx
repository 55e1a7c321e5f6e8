import { clsx } from "clsx";
import { Building2, FolderClosed, Pencil } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Avatar, Badge } from "@/ui/marks";
import { List } from "@/ui/Page";
import type { Policy } from "./queries";
import { nameOf, usageOf } from "./vocabulary";

const FIRST_ROWS = 6;
const FILLS = { ok: "bg-accent", warning: "bg-warn", hard_stop: "bg-bad" };

interface Props {
  policies: Policy[];
  onEdit: (policy: Policy) => void;
}

/** The company's budgets first, then the others by how much of them is used. */
export function BudgetList({ policies, onEdit }: Props) {
  const [all, setAll] = useState(false);
  const ofCompany = ({ scopeType }: Policy) => Number(scopeType === "company");
  const sorted = policies.toSorted(
    (a, b) => ofCompany(b) - ofCompany(a) || b.utilizationPercent - a.utilizationPercent,
  );
  return (
    <>
      <List>
        {(all ? sorted : sorted.slice(0, FIRST_ROWS)).map((policy) => (
          <Row key={policy.policyId} policy={policy} onEdit={() => onEdit(policy)} />
        ))}
      </List>
      {sorted.length > FIRST_ROWS && (
        <Button size="small" variant="ghost" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${sorted.length}`}
        </Button>
      )}
    </>
  );
}

function Row({ policy, onEdit }: { policy: Policy; onEdit: () => void }) {
  const { scopeType, scopeName, status, utilizationPercent, hardStopEnabled } = policy;
  const Icon = scopeType === "company" ? Building2 : FolderClosed;
  return (
    <li className="flex items-center gap-2.5 py-2.5 pr-2 pl-3">
      {scopeType === "agent" ? <Avatar name={scopeName} /> : <Icon className="mx-px text-muted" />}
      <div className="min-w-0 flex-1 space-y-1.5">
        <div className="flex flex-wrap items-center gap-x-2">
          <Clipped className="max-w-full font-medium sm:max-w-56">{scopeName}</Clipped>
          <span className="text-muted">
            {nameOf(policy)}
            {!hardStopEnabled && ", warns only"}
          </span>
          <span className="flex items-center gap-2 tabular-nums max-sm:w-full sm:ml-auto sm:flex-row-reverse">
            {usageOf(policy)}
            {status === "hard_stop" && <Badge tone="bad">Stopped</Badge>}
            {status === "warning" && <Badge tone="warn">{utilizationPercent < 100 ? "Nearly used" : "Over"}</Badge>}
          </span>
        </div>
        <div aria-hidden className="h-1 overflow-hidden rounded-full bg-pressed">
          <div className={clsx("h-full", FILLS[status])} style={{ width: `${Math.min(utilizationPercent, 100)}%` }} />
        </div>
      </div>
      <IconButton icon={Pencil} label={`Change the ${nameOf(policy).toLowerCase()} of ${scopeName}`} onClick={onEdit} />
    </li>
  );
}
