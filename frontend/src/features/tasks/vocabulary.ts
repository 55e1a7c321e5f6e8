import type { Priority, TaskStatus, Wait } from "@/api/types";

export const STATUS_NAMES: Record<TaskStatus, string> = {
  backlog: "Backlog",
  todo: "To do",
  in_progress: "In progress",
  in_review: "In review",
  blocked: "Blocked",
  done: "Done",
  cancelled: "Cancelled",
};

export const PRIORITY_NAMES: Record<Priority, string> = {
  critical: "Critical",
  high: "High",
  medium: "Medium",
  low: "Low",
};

/** In the order of a task's life. */
export const STATUSES = Object.keys(STATUS_NAMES) as TaskStatus[];
export const PRIORITIES = Object.keys(PRIORITY_NAMES) as Priority[];

/** A blocked task must say who can unblock it. */
export const BLOCKED_BY_USER = { owner: "board", action: "Change its status, or comment, when it can go on." };

export function isClosed(status: TaskStatus): boolean {
  return status === "done" || status === "cancelled";
}

interface WaitMeaning {
  /** Short enough for a row of the task list. */
  label: string;
  /** Whether the wait lasts until the user does something. */
  needsUser: boolean;
}

export const WAITS: Record<Wait["kind"], WaitMeaning> = {
  account: { label: "Needs an account", needsUser: true },
  keychain: { label: "Needs the keychain", needsUser: true },
  secret: { label: "Needs a secret", needsUser: true },
  program: { label: "Program missing", needsUser: true },
  environment: { label: "Environment unusable", needsUser: true },
  approval: { label: "Needs your approval", needsUser: true },
  answer: { label: "Needs your answer", needsUser: true },
  budget: { label: "Budget reached", needsUser: true },
  agent_paused: { label: "Agent paused", needsUser: true },
  archived: { label: "Project archived", needsUser: false },
  stopped: { label: "Stopped", needsUser: true },
  failed: { label: "Failed", needsUser: true },
  stalled: { label: "Left unfinished", needsUser: true },
  runaway: { label: "On hold for you", needsUser: true },
  blocked: { label: "Needs you", needsUser: true },
  rate_limit: { label: "Rate limited", needsUser: false },
  disk: { label: "Disk full", needsUser: false },
  offline: { label: "Offline", needsUser: false },
  retry: { label: "Retrying soon", needsUser: false },
  blocker: { label: "Waiting for a task", needsUser: false },
  subtasks: { label: "Waiting for subtasks", needsUser: false },
  paused: { label: "Paused", needsUser: false },
  lease: { label: "Waiting for a lease", needsUser: false },
  folder: { label: "Waiting for its folder", needsUser: false },
  earlier_run: { label: "Waiting for an earlier run", needsUser: false },
  capacity: { label: "In the queue", needsUser: false },
};
