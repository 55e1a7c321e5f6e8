import type { Task, TaskStatus } from "@/api/types";

/** What needs attention comes first. */
const GROUP_ORDER: TaskStatus[] = ["blocked", "in_review", "in_progress", "todo", "backlog", "done", "cancelled"];

export type Line =
  | { kind: "group"; key: string; status: TaskStatus; count: number; open: boolean }
  | { kind: "task"; key: string; task: Task }
  | { kind: "more"; key: string };

/** Lays tasks out under their statuses. A task that moved between two requests appears once, as it is now. */
export function toLines(tasks: Task[], folded: ReadonlySet<TaskStatus>, hasMore: boolean): Line[] {
  const latest = new Map<string, Task>();
  for (const task of tasks) {
    if (task.updatedAt >= (latest.get(task.id)?.updatedAt ?? "")) latest.set(task.id, task);
  }
  const lines = GROUP_ORDER.flatMap((status): Line[] => {
    const members = [...latest.values()].filter((task) => task.status === status);
    if (members.length === 0) return [];
    const open = !folded.has(status);
    return [
      { kind: "group", key: status, status, count: members.length, open },
      ...(open ? members.map((task): Line => ({ kind: "task", key: task.id, task })) : []),
    ];
  });
  return hasMore ? [...lines, { kind: "more", key: "more" }] : lines;
}
