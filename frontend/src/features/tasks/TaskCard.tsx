import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import { type DragEventHandler, memo, type ReactNode } from "react";
import type { Task } from "@/api/types";
import { usePrefix } from "@/features/company/context";
import { LabelChips } from "@/features/labels/LabelChips";
import { PriorityIcon } from "./icons";
import { Assignee, TaskState } from "./TaskRow";
import { isClosed } from "./vocabulary";

/** With the gap beneath it. Cards are alike in height so that a column of any length can be laid out unseen. */
export const CARD_HEIGHT = 112;

interface Props {
  task: Task;
  checkbox: ReactNode;
  /** It is on its way to another column. */
  leaving: boolean;
  onDragStart: DragEventHandler;
  onDragEnd: DragEventHandler;
}

export function TaskCard({ task, checkbox, leaving, ...drag }: Props) {
  const { identifier } = task;
  return (
    <div className={clsx("h-full px-1.5 pb-1.5", leaving && "opacity-40")}>
      <Link
        to="/$prefix/issues/$identifier"
        params={{ ...usePrefix(), identifier }}
        className="card flex h-full flex-col gap-1 bg-raised px-2.5 py-2 -outline-offset-2 group-data-selected/line:border-accent group-data-selected/line:bg-accent-wash hover:border-line-strong"
        {...drag}
      >
        <Face task={task} />
      </Link>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the checkbox is its control. */}
      <label className="absolute top-0 right-1.5 grid size-9 place-items-center">{checkbox}</label>
    </div>
  );
}

const Face = memo(function Face({ task }: { task: Task }) {
  return (
    <>
      <span className="flex items-center gap-2 pr-6 text-xs text-muted">
        <PriorityIcon priority={task.priority} labelled />
        <span className="shrink-0">{task.identifier}</span>
        <span className="flex min-w-0 items-center gap-1.5">
          <Assignee task={task} />
        </span>
      </span>
      <span dir="auto" className={clsx("line-clamp-2 shrink-0", isClosed(task.status) ? "text-soft" : "font-medium")}>
        {task.title}
      </span>
      <span className="mt-auto flex gap-1">
        <TaskState task={task} />
        <LabelChips labels={task.labels} most={task.wait || task.executionRunId ? 1 : 2} />
      </span>
    </>
  );
});
