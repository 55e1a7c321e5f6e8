import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import type { Task } from "@/api/types";
import { usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { StatusIcon } from "./icons";

/** A short reference to another task. */
export function TaskLink({
  task,
  numbered,
  className,
}: {
  task: Pick<Task, "identifier" | "title" | "status">;
  /** Shows the identifier, for when the words around the link use it. */
  numbered?: boolean;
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
      {numbered && <span className="shrink-0 text-muted">{task.identifier}</span>}
      <Clipped>{task.title}</Clipped>
    </Link>
  );
}
