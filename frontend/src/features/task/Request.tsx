import { Pencil } from "lucide-react";
import { useState } from "react";
import type { TaskDetail } from "@/api/types";
import { TaskLink } from "@/features/tasks/TaskLink";
import { Button, IconButton } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { TextArea } from "@/ui/fields";
import { isComposing, isEnter } from "@/ui/keyboard";
import { Markdown } from "@/ui/Markdown";
import { useTaskChange } from "./useTaskChange";

const editButton = "opacity-0 group-hover:opacity-100 focus:opacity-100 pointer-coarse:opacity-100";

/** One text of a task that is read until the user edits it. An unsaved edit is still open after a reload. */
function useEditing(task: TaskDetail, field: "title" | "description") {
  const draft = useDraft(`task-${field}:${task.id}`, { text: task[field] ?? "" });
  const [touched, setTouched] = useState(false);
  const [asked, setAsked] = useState(false);
  const cancel = () => {
    draft.clear();
    setAsked(false);
    setTouched(true);
  };
  const change = useTaskChange(task.id, cancel);
  const text = draft.value.text.trim();
  return {
    editing: asked || draft.edited,
    /** Spread on the button that begins the edit, which gets the focus back afterwards. */
    opener: { onClick: () => setAsked(true), autoFocus: touched },
    form: {
      busy: change.busy,
      onSubmit: () => (draft.edited ? change.run({ [field]: text }) : cancel()),
      onKeyUp: (event: React.KeyboardEvent) =>
        event.key === "Escape" && !isComposing(event) && !draft.edited && cancel(),
    },
    area: {
      autoFocus: asked,
      value: draft.value.text,
      onChange: (event: React.ChangeEvent<HTMLTextAreaElement>) => draft.change({ text: event.target.value }),
      onFocus: ({ target }: React.FocusEvent<HTMLTextAreaElement>) =>
        target.setSelectionRange(target.value.length, target.value.length),
    },
    buttons: (
      <div className="mt-2 flex justify-end gap-2">
        <Button size="small" onClick={cancel}>
          Cancel
        </Button>
        <Button size="small" type="submit" variant="primary" busy={change.busy}>
          Save
        </Button>
      </div>
    ),
  };
}

export function Title({ task }: { task: TaskDetail }) {
  const { editing, opener, form, area, buttons } = useEditing(task, "title");
  const parent = task.ancestors[0];
  return (
    <>
      {parent && (
        <div className="mb-1 flex items-center text-muted">
          <span className="shrink-0">Subtask of</span> <TaskLink task={parent} className="text-soft" />
        </div>
      )}
      {editing ? (
        <Form {...form}>
          <TextArea
            {...area}
            aria-label="Title"
            required
            onKeyDown={(event) => {
              if (!isEnter(event)) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
            className="control py-1 text-xl font-semibold"
          />
          {buttons}
        </Form>
      ) : (
        <div className="group flex items-start gap-2">
          <h1 dir="auto" className="min-w-0 flex-1 text-xl font-semibold">
            {task.title}
          </h1>
          <IconButton icon={Pencil} label="Edit the title" className={editButton} {...opener} />
        </div>
      )}
    </>
  );
}

export function Description({ task }: { task: TaskDetail }) {
  const { editing, opener, form, area, buttons } = useEditing(task, "description");
  if (editing) {
    return (
      <Form {...form}>
        <TextArea {...area} aria-label="Description" className="control min-h-28 py-2 text-base" />
        {buttons}
      </Form>
    );
  }
  if (!task.description) {
    return (
      <button type="button" className="block rounded-sm text-base text-muted hover:text-ink" {...opener}>
        Add a description…
      </button>
    );
  }
  return (
    <div className="group flex items-start gap-2 [&>.markdown]:flex-1">
      <Markdown text={task.description} />
      <IconButton icon={Pencil} label="Edit the description" className={editButton} {...opener} />
    </div>
  );
}
