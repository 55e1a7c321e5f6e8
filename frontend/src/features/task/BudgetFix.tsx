import type { TaskDetail } from "@/api/types";
import { budgetsOn, useBudgets } from "@/features/budgets/queries";
import { RaiseForm } from "@/features/budgets/RaiseForm";
import { usageOf, WINDOWS } from "@/features/budgets/vocabulary";
import { isolated } from "@/ui/format";
import { Loaded } from "@/ui/states";

/** Raises each budget that holds the task up. */
export function BudgetFix({ task }: { task: TaskDetail }) {
  return (
    <Loaded query={useBudgets()} what="the budget">
      {(overview) =>
        budgetsOn(overview, task.assigneeAgentId ?? "", task.projectId)
          .filter(({ paused }) => paused)
          .map((policy) => (
            <div key={policy.policyId} className="space-y-3">
              <p>
                {isolated(policy.scopeName)} has used {usageOf(policy)} {WINDOWS[policy.windowKind].span}.
              </p>
              <RaiseForm policy={policy} />
            </div>
          ))
      }
    </Loaded>
  );
}
