import { useQuery } from "@tanstack/react-query";
import { undecidedApprovalsQuery } from "@/api/queries";
import type { Agent } from "@/api/types";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { Loaded } from "@/ui/states";

/** The approval that an agent is waiting for before it can work. */
export function PendingHire({ agent }: { agent: Agent }) {
  return (
    <Loaded query={useQuery(undecidedApprovalsQuery(agent.companyId))} what="the approval">
      {(approvals) =>
        approvals
          .filter((approval) => approval.payload.agentId === agent.id)
          .map((approval) => <ApprovalCard key={approval.id} approval={approval} />)
      }
    </Loaded>
  );
}
