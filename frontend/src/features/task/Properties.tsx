import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { taskSearchQuery } from "@/api/tasks";
import type { TaskDetail, Thread } from "@/api/types";
import { useCompany } from "@/features/company/context";
import { GoalPicker } from "@/features/goals/GoalPicker";
import { TaskLabels } from "@/features/labels/TaskLabels";
import { ProjectPicker } from "@/features/projects/ProjectPicker";
import { costOf, onSubscription, tokensUsed } from "@/features/runs/facts";
import { StatusIcon } from "@/features/tasks/icons";
import { AssigneePicker, PriorityPicker, StatusPicker } from "@/features/tasks/pickers";
import { TaskLink } from "@/features/tasks/TaskLink";
import { BLOCKED_BY_USER } from "@/features/tasks/vocabulary";
import { IconButton } from "@/ui/Button";
import { dollars, plural } from "@/ui/format";
import { useShortcut } from "@/ui/keyboard";
import { loadingNote, Picker } from "@/ui/Picker";
import { useDebounced } from "@/ui/useDebounced";
import { useTaskChange } from "./useTaskChange";

type Editable = "status" | "priority" | "assignee" | "project" | "labels";

export function Properties({ task, thread }: { task: TaskDetail; thread: Thread }) {
  const change = useTaskChange(task.id);
  const [open, setOpen] = useState<Editable>();
  const controls = (which: Editable) => ({
    open: open === which,
    onOpenChange: (next: boolean) => setOpen((current) => (next ? which : current === which ? undefined : current)),
  });
  useShortcut(["s"], () => setOpen("status"));
  useShortcut(["p"], () => setOpen("priority"));
  useShortcut(["a"], () => setOpen("assignee"));
  useShortcut(["l"], () => setOpen("labels"));
  const cost = thread.cost.costUsd;
  const onPlan = thread.runs.filter(onSubscription);

  return (
    <dl
      aria-label="Properties"
      className="z-10 flex flex-wrap gap-1.5 lg:sticky lg:top-0 lg:flex-col lg:flex-nowrap lg:py-9 lg:pr-3 lg:pl-5"
    >
      <Property label="Status" chip>
        <StatusPicker
          value={task.status}
          onChange={(status) =>
            change.run(status === "blocked" ? { status, unblockDescriptor: BLOCKED_BY_USER } : { status })
          }
          {...controls("status")}
        />
      </Property>
      <Property label="Priority" chip>
        <PriorityPicker
          value={task.priority}
          onChange={(priority) => change.run({ priority })}
          {...controls("priority")}
        />
      </Property>
      <Property label="Assignee" chip>
        <AssigneePicker
          value={task.assigneeAgentId}
          prompt={task.assigneeUserId ? "You" : undefined}
          onChange={(id) => change.run(reassignment(task, id))}
          {...controls("assignee")}
        />
      </Property>
      <Property label="Project" chip>
        <ProjectPicker
          value={task.projectId}
          name={task.project?.name}
          onChange={(projectId) => change.run({ projectId })}
          {...controls("project")}
        />
      </Property>
      <Property label="Goal" chip>
        <GoalPicker value={task.goal} onChange={(goalId) => change.run({ goalId })} />
      </Property>
      <Property label="Labels">
        <TaskLabels task={task} onChange={(labelIds) => change.run({ labelIds })} {...controls("labels")} />
      </Property>
      <Property label="Blocked by">
        <Blockers task={task} onChange={(blockedByIssueIds) => change.run({ blockedByIssueIds })} />
      </Property>
      {task.blocks.length > 0 && (
        <Property label="Blocking">
          {task.blocks.map((other) => (
            <TaskLink key={other.id} task={other} />
          ))}
        </Property>
      )}
      {cost > 0 && (
        <Property label="Cost">
          <p className="px-2 py-1 tabular-nums">
            {dollars(cost)}{" "}
            <span className="text-muted">in {plural(thread.runs.filter((run) => costOf(run) > 0).length, "run")}</span>
          </p>
        </Property>
      )}
      {onPlan.length > 0 && (
        <Property label="Usage">
          <p className="px-2 py-1">
            {tokensUsed(onPlan)} <span className="text-muted">on a subscription</span>
          </p>
        </Property>
      )}
    </dl>
  );
}

/** An agent given a task from the backlog should start, and a task that nobody has cannot be in progress. */
function reassignment({ status }: TaskDetail, assigneeAgentId: string | null) {
  const toDo = assigneeAgentId ? status === "backlog" : status === "in_progress";
  return { assigneeAgentId, assigneeUserId: null, status: toDo ? ("todo" as const) : undefined };
}

/** A labelled row. On a narrow screen, a `chip` drops its label and shares a line with the others. */
function Property({ label, chip, children }: { label: string; chip?: boolean; children: ReactNode }) {
  return (
    <div className={chip ? "flex max-w-full rounded-md max-lg:border" : "flex w-full"}>
      <dt className={`w-19 shrink-0 py-1 text-muted ${chip ? "max-lg:sr-only" : ""}`}>{label}</dt>
      <dd className="min-w-0 flex-1">{children}</dd>
    </div>
  );
}

function Blockers({ task, onChange }: { task: TaskDetail; onChange: (ids: string[]) => void }) {
  const [open, setOpen] = useState(false);
  const [text, setText] = useState("");
  const search = useQuery({ ...taskSearchQuery(useCompany().id, useDebounced(text.trim())), enabled: open });
  const ids = task.blockedBy.map(({ id }) => id);
  const options = (search.data ?? [])
    .filter(({ id }) => id !== task.id && !ids.includes(id))
    .map(({ id, identifier, title, status }) => ({
      key: id,
      label: `${identifier} ${title}`,
      icon: <StatusIcon status={status} />,
      onSelect: () => onChange([...ids, id]),
    }));
  return (
    <>
      {task.blockedBy.map((blocker) => (
        <div key={blocker.id} className="flex">
          <TaskLink task={blocker} className="flex-1" />
          <IconButton
            icon={X}
            label={`Stop waiting for ${blocker.identifier}`}
            onClick={() => onChange(ids.filter((id) => id !== blocker.id))}
          />
        </div>
      ))}
      <Picker
        label="Add a blocker"
        selfLabelled
        placeholder="Search tasks..."
        options={options}
        note={loadingNote(search)}
        onSearch={setText}
        onOpenChange={(next) => {
          setOpen(next);
          setText("");
        }}
      >
        <Plus className="text-muted" />{" "}
        <span className="text-muted">
          Add<span className="sr-only"> a blocker</span>
        </span>
      </Picker>
    </>
  );
}
