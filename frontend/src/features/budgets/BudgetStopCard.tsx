import type { Approval } from "@/api/types";
import { Loaded, Nothing } from "@/ui/states";
import { BudgetNotice } from "./BudgetNotice";
import { useBudgets } from "./queries";

/** A stop that waits for the board. Its figures are the present ones, since calls in flight add to those it opened with. */
export function BudgetStopCard({ approval }: { approval: Approval }) {
  return (
    <Loaded query={useBudgets()} what="this budget">
      {(overview) => {
        const policy = overview.policies.find(({ policyId }) => policyId === approval.payload.policyId);
        if (!policy?.paused) return <Nothing>This budget no longer holds anything up.</Nothing>;
        return <BudgetNotice overview={overview} policy={policy} />;
      }}
    </Loaded>
  );
}
