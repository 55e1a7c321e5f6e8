import { Clipped } from "@/ui/Clipped";
import { type Goal, goalsBelow } from "./goals";

interface Props {
  goals: Goal[];
  value: string[];
  onChange: (goalIds: string[]) => void;
}

/** The goals that a project serves. It is absent while the company has none. */
export function GoalChoices({ goals, value, onChange }: Props) {
  if (goals.length === 0) return null;
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">Goals</legend>
      <div className="card max-h-52 overflow-y-auto border-line-strong py-1">
        {goalsBelow(goals, null).map(({ goal: { id, title }, depth }) => (
          <label key={id} className="row min-h-8" style={{ paddingLeft: `${0.75 + Math.min(depth, 5) * 1.25}rem` }}>
            <input
              type="checkbox"
              checked={value.includes(id)}
              onChange={({ target }) =>
                onChange(target.checked ? [...value, id] : value.filter((other) => other !== id))
              }
              className="size-4 shrink-0"
            />
            <Clipped>{title}</Clipped>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
