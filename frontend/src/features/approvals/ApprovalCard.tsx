import { ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { api, byId, reply, textOf } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useAgent, useAgentName } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Fold } from "@/ui/Fold";
import { FormError } from "@/ui/Form";
import { isolated } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { factsOf, requestOf } from "./describe";

type Verb = "approve" | "reject";

/** A pending request, with what it would grant in plain sight. */
export function ApprovalCard({ approval }: { approval: Approval }) {
  const asker = useAgentName(approval.requestedByAgentId);
  const manager = useAgent(textOf(approval.payload, "reportsTo"));
  const draft = useDraft(`approval:${approval.id}`, { note: "" });
  const [pressed, setPressed] = useState<Verb>();
  const decide = useAction(
    (verb: Verb) => {
      setPressed(verb);
      const body = { decisionNote: draft.value.note.trim() || undefined };
      return reply(api.POST(`/api/approvals/{id}/${verb}`, { ...byId(approval.id), body }));
    },
    { inline: true, onDone: draft.clear },
  );
  const deciding = (verb: Verb) => ({
    busy: decide.busy && pressed === verb,
    disabled: decide.busy && pressed !== verb,
    onClick: () => decide.run(verb),
  });
  const { reasons, role, icon, budgetMonthlyCents, runtimeConfig, name: _inTitle, ...main } = approval.payload;
  const minor = { role, icon, budgetMonthlyCents, runtimeConfig };
  const who = approval.requestedByAgentId ? `${isolated(asker)} asks for` : "Waiting for";
  return (
    <Notice tone="warn" icon={ShieldQuestionMark} title={`${who} your approval ${requestOf(approval)}`}>
      {Array.isArray(reasons) && reasons.length > 0 && (
        <p>This needs you because it {new Intl.ListFormat("en").format(reasons.map(String))}.</p>
      )}
      <Facts of={{ ...main, reportsTo: manager?.name }} />
      {factsOf(minor).length > 0 && (
        <Fold summary="More details" className="-ml-1.5">
          <div className="pt-1 pl-1.5">
            <Facts of={minor} />
          </div>
        </Fold>
      )}
      <div className="flex flex-wrap gap-2">
        <input
          dir="auto"
          aria-label="Note"
          placeholder="Add a note (optional)"
          value={draft.value.note}
          onChange={(event) => draft.change({ note: event.target.value })}
          className="control h-8 min-w-40 text-ink sm:flex-1"
        />
        <Button {...deciding("reject")}>Decline</Button>
        <Button variant="primary" {...deciding("approve")}>
          Approve
        </Button>
      </div>
      <FormError error={decide.error} />
    </Notice>
  );
}

function Facts({ of }: { of: object }) {
  return (
    <dl className="grid gap-x-4 sm:grid-cols-[fit-content(45%)_1fr] sm:gap-y-1">
      {factsOf(of).map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap text-ink max-sm:mb-1.5">
            <bdi>{value}</bdi>
          </dd>
        </div>
      ))}
    </dl>
  );
}
