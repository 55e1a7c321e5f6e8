import { useState } from "react";
import type { TaskChange, TaskDetail } from "@/api/types";
import { useStaff } from "@/features/company/context";
import { DocumentFold } from "@/features/interactions/DocumentFold";
import { useTaskChange } from "@/features/task/useTaskChange";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { TextArea } from "@/ui/fields";
import { isolated } from "@/ui/format";

/** Accepts finished work, or sends it back to the agent that did it. */
export function Review({ task, workerId }: { task: TaskDetail; workerId: string | null }) {
  const worker = useStaff().find(({ id }) => id === workerId);
  const draft = useDraft(`review:${task.id}`, { note: "" });
  const comment = draft.value.note.trim();
  const change = useTaskChange(task.id, draft.clear);
  const [pressed, setPressed] = useState<TaskChange["status"]>();
  const press = (body: TaskChange, ready = true) => ({
    busy: change.busy && pressed === body.status,
    disabled: !ready || (change.busy && pressed !== body.status),
    onClick: () => {
      setPressed(body.status);
      change.run({ ...body, comment });
    },
  });
  return (
    <>
      {task.documentSummaries.map(({ key, title }) => (
        <DocumentFold key={key} issueId={task.id} documentKey={key} title={title} />
      ))}
      <div>
        <TextArea
          aria-label="Note"
          placeholder={worker ? `Add a note, or tell ${isolated(worker.name)} what to change` : "Add a note (optional)"}
          value={draft.value.note}
          onChange={(event) => draft.change({ note: event.target.value })}
          className="control py-1.5 placeholder:truncate"
        />
      </div>
      <div className="flex flex-wrap justify-end gap-2">
        {worker && (
          <Button {...press({ status: "todo", assigneeAgentId: worker.id, assigneeUserId: null }, comment !== "")}>
            Ask for changes
          </Button>
        )}
        <Button variant="primary" {...press({ status: "done" })}>
          Accept as done
        </Button>
      </div>
    </>
  );
}
