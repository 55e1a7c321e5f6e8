import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import type { DragEventHandler, ReactNode } from "react";
import type { Task } from "@/api/types";
import { useAgent, usePrefix } from "@/features/company/context";
import { LabelChips } from "@/features/labels/LabelChips";
import { Clipped } from "@/ui/Clipped";
import { Avatar } from "@/ui/marks";
import { PriorityIcon } from "./icons";
import { TaskState } from "./TaskRow";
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
  const agent = useAgent(task.assigneeAgentId);
  return (
    <div className={clsx("h-full px-1.5 pb-1.5", leaving && "opacity-40")}>
      <Link
        to="/$prefix/issues/$identifier"
        params={{ ...usePrefix(), identifier }}
        className="card flex h-full flex-col gap-1 bg-raised px-2.5 py-2 -outline-offset-2 group-data-selected/line:border-accent group-data-selected/line:bg-accent-wash hover:border-line-strong"
        {...drag}
      >
        <span className="flex items-center gap-2 pr-6 text-xs text-muted">
          <PriorityIcon priority={task.priority} labelled />
          <span className="shrink-0">{identifier}</span>
          {agent && (
            <span className="flex min-w-0 items-center gap-1.5">
              <Avatar name={agent.name} />
              <Clipped>{agent.name}</Clipped>
            </span>
          )}
        </span>
        <span dir="auto" className={clsx("line-clamp-2 shrink-0", isClosed(task.status) ? "text-soft" : "font-medium")}>
          {task.title}
        </span>
        <span className="mt-auto flex gap-1">
          <TaskState task={task} />
          <LabelChips labels={task.labels} most={task.wait || task.executionRunId ? 1 : 2} />
        </span>
      </Link>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the checkbox is its control. */}
      <label className="absolute top-0 right-1.5 grid size-9 place-items-center">{checkbox}</label>
    </div>
  );
}
