import { isRecord, textOf } from "@/api/client";
import type { Run, Task } from "@/api/types";
import { compactNumber, dollars, duration } from "@/ui/format";
import type { BadgeTone } from "@/ui/marks";

interface RunState {
  label: string;
  /** Follows the agent's name. */
  verb: string;
  tone: BadgeTone;
}

const RUN_STATES: Record<Run["status"], RunState> = {
  queued: { label: "Queued", verb: "is about to start", tone: "plain" },
  running: { label: "Working", verb: "is working", tone: "accent" },
  succeeded: { label: "Finished", verb: "worked", tone: "good" },
  failed: { label: "Failed", verb: "ran into trouble", tone: "bad" },
  timed_out: { label: "Timed out", verb: "ran out of time", tone: "bad" },
  cancelled: { label: "Stopped", verb: "was stopped", tone: "plain" },
  interrupted: { label: "Interrupted", verb: "was interrupted", tone: "warn" },
};

/** What a run lacked is the task's wait to explain, so the run itself is not shown as a failure. */
const NOT_STARTED: RunState = { label: "Not started", verb: "couldn’t start", tone: "plain" };
const LACKS = ["configuration_incomplete", "program_missing", "keychain_unavailable", "environment_unusable"];
const CUT_SHORT: RunState = { label: "Cut short", verb: "had to stop", tone: "warn" };
const OVER_BUDGET: RunState = { label: "Over budget", verb: "was stopped for budget", tone: "warn" };
const OUTSIDE_CAUSES = [
  "provider_key_refused",
  "provider_no_credit",
  "provider_rate_limited",
  "provider_unreachable",
  "computer_slept",
  "environment_unreachable",
];

export function stateOf({ status, errorCode }: Run): RunState {
  if (errorCode === "budget_exceeded") return OVER_BUDGET;
  if (OUTSIDE_CAUSES.includes(errorCode ?? "")) return CUT_SHORT;
  return LACKS.includes(errorCode ?? "") ? NOT_STARTED : RUN_STATES[status];
}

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
  native_continuation: "Carried on with a task",
  transient_failure_retry: "Another try",
  retry_requested: "You asked for another try",
  interrupted_run_resumed: "Resumed after an interruption",
  ai_connection_available: "An account was connected",
  plugin_request: "A plugin asked",
};

/** Why the run started. */
export function causeOf(run: Run): string {
  const fallback = run.invocationSource === "timer" ? "Its timer" : "Woken up";
  return CAUSES[textOf(run.contextSnapshot, "wakeReason") ?? ""] ?? fallback;
}

export function isLive(run: Run): boolean {
  return run.status === "running" || run.status === "queued";
}

export function isHeld(run: Run, { wait }: Pick<Task, "wait">): boolean {
  return run.status === "queued" && !!wait;
}

function usageOf(run: Run, figure: string): number {
  const value = run.usageJson?.[figure];
  return typeof value === "number" ? value : 0;
}

export function costOf(run: Run): number {
  return usageOf(run, "costUsd");
}

export function tokensOf(run: Run): { read: number; written: number } {
  const read = usageOf(run, "inputTokens") + usageOf(run, "cachedInputTokens") + usageOf(run, "cacheWriteTokens");
  return { read, written: usageOf(run, "outputTokens") };
}

export function onSubscription(run: Run): boolean {
  return textOf(run.contextSnapshot.aiConnection, "method") === "subscription";
}

export function tokensUsed(runs: Run[]): string {
  return `${compactNumber(runs.map(tokensOf).reduce((sum, { read, written }) => sum + read + written, 0))} tokens`;
}

/** What a run used, if anything: tokens on a subscription, whose price is flat, and otherwise dollars. */
export function spendOf(run: Run): string | undefined {
  if (onSubscription(run)) return tokensOf(run).read > 0 ? tokensUsed([run]) : undefined;
  return costOf(run) > 0 ? dollars(costOf(run)) : undefined;
}

/** The title that the run's task had when the run began. */
export function taskTitleOf({ contextSnapshot: { paperclipWake } }: Run): string | undefined {
  return isRecord(paperclipWake) ? textOf(paperclipWake.issue, "title") : undefined;
}

export function lengthOf({ startedAt, finishedAt }: Run): string | undefined {
  return startedAt && finishedAt ? duration(Date.parse(finishedAt) - Date.parse(startedAt)) : undefined;
}
