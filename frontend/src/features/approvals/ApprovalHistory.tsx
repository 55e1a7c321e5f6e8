import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { approvalsQuery } from "@/api/queries";
import type { Approval } from "@/api/types";
import { useCompany } from "@/features/company/context";
import { TaskLink } from "@/features/tasks/TaskLink";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { FormError } from "@/ui/Form";
import { Badge, type BadgeTone } from "@/ui/marks";
import { List } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/Time";
import { ApprovalCard } from "./ApprovalCard";
import { Discussion } from "./Discussion";
import { isUndecided, requestOf } from "./describe";
import { Particulars } from "./Particulars";

const PAGE = 50;

const STATUSES: Record<Approval["status"], [string, BadgeTone]> = {
  pending: ["Waiting", "warn"],
  revision_requested: ["Being revised", "accent"],
  approved: ["Approved", "good"],
  rejected: ["Declined", "bad"],
  cancelled: ["Withdrawn", "plain"],
};

/** Every request for approval, newest first, with what became of it. */
export function ApprovalHistory() {
  const { id } = useCompany();
  const [shown, setShown] = useState(PAGE);
  // The one more than is shown says whether there are earlier ones.
  const query = useQuery({ ...approvalsQuery(id, { limit: shown + 1 }), placeholderData: keepPreviousData });
  return (
    <Loaded query={query} what="the approvals">
      {(approvals) =>
        approvals.length === 0 ? (
          <Empty icon={ShieldCheck} title="Nobody has asked for approval yet">
            Requests stay here with your decisions on them.
          </Empty>
        ) : (
          <>
            <List>
              {approvals.slice(0, shown).map((approval) => (
                <Row key={approval.id} approval={approval} />
              ))}
            </List>
            {approvals.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show earlier requests</Button>}
          </>
        )
      }
    </Loaded>
  );
}

function Row({ approval }: { approval: Approval }) {
  const [label, tone] = STATUSES[approval.status];
  const summary = (
    <>
      <Clipped className="flex-1 font-medium">Approval {requestOf(approval)}</Clipped>
      <Badge tone={tone}>{label}</Badge>
      <Time at={approval.updatedAt} className="min-w-14 text-right text-xs text-muted max-sm:hidden" />
    </>
  );
  return (
    <li>
      <Fold summary={summary} className="p-1.5">
        <div className="space-y-3 p-1.5 text-soft sm:pl-7">
          {isUndecided(approval) ? (
            <ApprovalCard approval={approval} />
          ) : (
            <>
              <Particulars approval={approval} />
              <Discussion approval={approval} />
            </>
          )}
          <LinkedTasks id={approval.id} />
        </div>
      </Fold>
    </li>
  );
}

function LinkedTasks({ id }: { id: string }) {
  const { data, error } = useQuery({
    queryKey: ["tasks", "of-approval", id],
    queryFn: () => reply(api.GET("/api/approvals/{id}/issues", byId(id))),
  });
  return (
    <div className="-ml-2 empty:hidden">
      {data?.map((task) => (
        <TaskLink key={task.id} task={task} numbered />
      ))}
      <FormError error={error} />
    </div>
  );
}
