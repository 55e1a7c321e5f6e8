import { Link } from "@tanstack/react-router";
import { CornerDownRight, Target } from "lucide-react";
import { usePrefix } from "@/features/company/context";
import { Progress } from "@/features/projects/Progress";
import { Clipped } from "@/ui/Clipped";
import { Badge } from "@/ui/marks";
import { List } from "@/ui/Page";
import { GOAL_STATUSES, type PlacedGoal } from "./goals";

/** Deeper goals are indented no further, so that their titles keep some room. */
const DEEPEST_INDENT = 5;

export function GoalTree({ goals }: { goals: PlacedGoal[] }) {
  const params = usePrefix();
  return (
    <List>
      {goals.map(({ goal, depth }) => {
        const Icon = depth === 0 ? Target : CornerDownRight;
        const status = GOAL_STATUSES[goal.status];
        return (
          <li key={goal.id}>
            <Link to="/$prefix/goals/$goalId" params={{ ...params, goalId: goal.id }} className="row px-4">
              <Icon className="text-muted" style={{ marginLeft: `${Math.min(depth, DEEPEST_INDENT) * 1.25}rem` }} />
              <Clipped className={depth === 0 ? "flex-1 font-medium" : "flex-1"}>{goal.title}</Clipped>
              {depth > 0 && <span className="sr-only">, a subgoal at level {depth + 1}, </span>}
              <Badge tone={status.tone}>{status.name}</Badge>
              <span className="flex min-w-26 justify-end max-sm:hidden">
                <Progress of={goal} />
              </span>
            </Link>
          </li>
        );
      })}
    </List>
  );
}
