import { useQuery } from "@tanstack/react-query";
import { approvalsQuery } from "@/api/queries";
import type { Agent } from "@/api/types";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { isUndecided } from "@/features/approvals/describe";
import { Loaded } from "@/ui/states";

/** The approval that an agent is waiting for before it can work. */
export function PendingHire({ agent }: { agent: Agent }) {
  return (
    <Loaded query={useQuery(approvalsQuery(agent.companyId))} what="the approval">
      {(approvals) =>
        approvals
          .filter((approval) => isUndecided(approval) && approval.payload.agentId === agent.id)
          .map((approval) => <ApprovalCard key={approval.id} approval={approval} />)
      }
    </Loaded>
  );
}
