import type { Card } from "@/api/types";
import { useAgents } from "@/features/company/context";
import { Choice } from "@/ui/Choice";
import { useDraft } from "@/ui/drafts";
import { isolated, plural } from "@/ui/format";
import { AnswerForm } from "./AnswerForm";
import { lineage, toggledTask } from "./choose";
import type { Suggestion, Suggestions } from "./shapes";

const DEEPEST_INDENT = 3;

export function SuggestionsForm({ card, payload: { tasks } }: { card: Card; payload: Suggestions }) {
  const agents = useAgents().data;
  const draft = useDraft(`card:${card.id}`, { keys: tasks.map(({ clientKey }) => clientKey) });
  const { keys } = draft.value;

  function detailOf({ assigneeAgentId, priority = "medium", description }: Suggestion) {
    const assignee = agents?.find(({ id, status }) => id === assigneeAgentId && status !== "terminated");
    const who = assignee ? `For ${isolated(assignee.name)}` : "Unassigned";
    return (
      <>
        <span className="block text-xs">{priority === "medium" ? who : `${who}, ${priority} priority`}</span>
        <bdi>{description}</bdi>
      </>
    );
  }

  return (
    <AnswerForm
      card={card}
      agreement={{ selectedClientKeys: keys }}
      ready={keys.length > 0}
      agreeLabel={`Create ${plural(keys.length, "task")}`}
      declineLabel="Decline"
      onDone={draft.clear}
    >
      <fieldset aria-label="Suggested tasks" className="min-w-0 space-y-1.5">
        {tasks.map((task) => (
          <div
            key={task.clientKey}
            style={{ marginLeft: `${Math.min(lineage(tasks, task.parentClientKey).length, DEEPEST_INDENT) * 1.5}rem` }}
          >
            <Choice
              label={task.title}
              detail={detailOf(task)}
              checked={keys.includes(task.clientKey)}
              onToggle={() => draft.change({ keys: toggledTask(tasks, keys, task.clientKey) })}
            />
          </div>
        ))}
      </fieldset>
    </AnswerForm>
  );
}
