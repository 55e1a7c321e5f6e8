import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import type { Task } from "@/api/types";
import { usePrefix } from "@/features/company/context";
import { StatusIcon } from "./icons";

/** A short reference to another task. */
export function TaskLink({
  task,
  className,
}: {
  task: Pick<Task, "identifier" | "title" | "status">;
  className?: string;
}) {
  return (
    <Link
      to="/$prefix/issues/$identifier"
      params={{ ...usePrefix(), identifier: task.identifier }}
      title={`${task.identifier} ${task.title}`}
      className={clsx("flex min-h-7 min-w-0 items-center gap-2 rounded-md px-2 hover:bg-pressed", className)}
    >
      <StatusIcon status={task.status} labelled />
      <span className="truncate">{task.title}</span>
    </Link>
  );
}
