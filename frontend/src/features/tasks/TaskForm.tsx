import { useNavigate } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import type { Priority } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany, usePrefix, useStaff } from "@/features/company/context";
import { ProjectPicker } from "@/features/projects/ProjectPicker";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { TextArea } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { isEnter, MODIFIER } from "@/ui/keyboard";
import { Kbd } from "@/ui/marks";
import type { TaskPreset } from "./newTask";
import { AssigneePicker, PriorityPicker } from "./pickers";

/** Writes a task and then opens it. After a subtask, the parent stays on screen. */
export function TaskForm({ preset, onCreated }: { preset: TaskPreset; onCreated?: () => void }) {
  const company = useCompany();
  const params = usePrefix();
  const navigate = useNavigate();
  const staff = useStaff();
  const draft = useDraft(`new-task:${preset.parent?.id ?? preset.assigneeAgentId ?? preset.projectId ?? company.id}`, {
    title: "",
    description: "",
    priority: "medium" as Priority,
    assigneeAgentId: preset.assigneeAgentId ?? (staff.length === 1 ? (staff[0]?.id ?? null) : null),
    projectId: preset.projectId ?? null,
  });
  const { title, description, priority, projectId } = draft.value;
  const assignee = staff.find(({ id }) => id === draft.value.assigneeAgentId);
  const [choosingProject, setChoosingProject] = useState(false);
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  const descriptionField = useRef<HTMLTextAreaElement>(null);

  const create = useAction(
    async () => {
      const body = {
        title: title.trim(),
        description: description.trim() || undefined,
        priority,
        assigneeAgentId: assignee?.id,
        projectId: projectId ?? undefined,
        parentId: preset.parent?.id,
        allowDuplicate: true,
        idempotencyKey,
      };
      return reply(api.POST("/api/companies/{companyId}/issues", { ...inCompany(company.id), body }));
    },
    {
      inline: true,
      onDone: ({ identifier }) => {
        draft.clear();
        onCreated?.();
        if (!preset.parent) void navigate({ to: "/$prefix/issues/$identifier", params: { ...params, identifier } });
      },
    },
  );
  const ready = title.trim() !== "";

  return (
    <Form onSubmit={() => ready && create.run()} busy={create.busy}>
      <div className="space-y-2 px-5 pt-4 pb-4">
        <input
          // biome-ignore lint/a11y/noAutofocus: the user has just asked to write a task.
          autoFocus
          dir="auto"
          aria-label="Task title"
          placeholder="Task title"
          value={title}
          onChange={(event) => draft.change({ title: event.target.value })}
          onKeyDown={(event) => {
            if (!isEnter(event) || event.metaKey || event.ctrlKey) return;
            event.preventDefault();
            descriptionField.current?.focus();
          }}
          className="w-full text-lg font-semibold outline-none"
        />
        <TextArea
          ref={descriptionField}
          aria-label="editable markdown"
          placeholder="Say what you want, and how you’ll know it is done…"
          value={description}
          onChange={(event) => draft.change({ description: event.target.value })}
          className="max-h-[40vh] min-h-28 text-base outline-none"
        />
        <div className="flex flex-wrap gap-1.5">
          <AssigneePicker
            look="chip"
            prompt="Assignee"
            value={assignee?.id ?? null}
            onChange={(assigneeAgentId) => {
              draft.change({ assigneeAgentId });
              // Who comes first and where comes next, as in Paperclip, whose clients expect the list to open.
              if (assigneeAgentId && !preset.parent) setChoosingProject(true);
            }}
          />
          <ProjectPicker
            look="chip"
            open={choosingProject}
            onOpenChange={setChoosingProject}
            value={projectId}
            onChange={(id) => draft.change({ projectId: id })}
          />
          <PriorityPicker look="chip" value={priority} onChange={(next) => draft.change({ priority: next })} />
        </div>
        <FormError error={create.error} />
      </div>
      <div className="flex items-center gap-3 border-t px-5 py-3">
        <p className="min-w-0 flex-1 text-muted">
          {assignee ? `${isolated(assignee.name)} will pick it up.` : "It stays in the backlog until you assign it."}
        </p>
        <span className="flex max-sm:hidden">
          <Kbd>{`${MODIFIER} Enter`}</Kbd>
        </span>
        <Button type="submit" variant="primary" disabled={!ready} busy={create.busy}>
          Create Task
        </Button>
      </div>
    </Form>
  );
}
