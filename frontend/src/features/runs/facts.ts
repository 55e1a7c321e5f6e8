import { isRecord, textOf } from "@/api/client";
import type { Run } from "@/api/types";
import { duration } from "@/ui/format";
import type { BadgeTone } from "@/ui/marks";

export const RUN_STATES: Record<Run["status"], { label: string; verb: string; tone: BadgeTone }> = {
  queued: { label: "Queued", verb: "is about to start", tone: "plain" },
  running: { label: "Working", verb: "is working", tone: "accent" },
  succeeded: { label: "Finished", verb: "worked", tone: "good" },
  failed: { label: "Failed", verb: "ran into trouble", tone: "bad" },
  timed_out: { label: "Timed out", verb: "ran out of time", tone: "bad" },
  cancelled: { label: "Stopped", verb: "was stopped", tone: "plain" },
  interrupted: { label: "Interrupted", verb: "was interrupted", tone: "warn" },
};

const CAUSES: Record<string, string> = {
  issue_assigned: "Given a task",
  issue_status_changed: "A task’s status changed",
  issue_commented: "A new comment",
  issue_reopened_via_comment: "A comment reopened a task",
  issue_comment_mentioned: "Mentioned in a comment",
  issue_blockers_resolved: "A task was unblocked",
  issue_children_completed: "Subtasks were finished",
  approval_approved: "A request was approved",
  approval_rejected: "A request was declined",
  finish_successful_run_handoff: "Reminded to finish a task",
  transient_failure_retry: "Another try",
};

/** Why the run started. */
export function causeOf(run: Run): string {
  const fallback = run.invocationSource === "timer" ? "Its timer" : "Woken up";
  return CAUSES[textOf(run.contextSnapshot, "wakeReason") ?? ""] ?? fallback;
}

export function isLive(run: Run): boolean {
  return run.status === "running" || run.status === "queued";
}

export function usageOf(run: Run, figure: "costUsd" | "inputTokens" | "cachedInputTokens" | "outputTokens"): number {
  const value = isRecord(run.usageJson) ? run.usageJson[figure] : 0;
  return typeof value === "number" ? value : 0;
}

export function lengthOf({ startedAt, finishedAt }: Run): string | undefined {
  return startedAt && finishedAt ? duration(Date.parse(finishedAt) - Date.parse(startedAt)) : undefined;
}
