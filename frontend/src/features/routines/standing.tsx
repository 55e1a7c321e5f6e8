import { Badge } from "@/ui/marks";
import type { Routine } from "./queries";

/** What sets a routine off, in a few words. */
export function summaryOf({ triggers }: Routine): string {
  const on = triggers.filter(({ enabled }) => enabled);
  const schedules = on.flatMap(({ description }) => description ?? []);
  const webhook = on.some(({ kind }) => kind === "webhook") ? ["From a webhook"] : [];
  return [...schedules, ...webhook].join(" · ") || "By hand";
}

export function nextRunOf({ triggers }: Routine): string | undefined {
  return triggers.flatMap(({ nextRunAt }) => nextRunAt ?? []).toSorted()[0];
}

/** Says why a routine is not firing as planned. One that is shows nothing. */
export function Standing({ routine }: { routine: Routine }) {
  const { status, pendingApprovalId, obstacle, lastRun, triggers } = routine;
  if (pendingApprovalId) return <Badge tone="warn">Needs your approval</Badge>;
  if (status !== "active") return <Badge>{status === "paused" ? "Paused" : "Archived"}</Badge>;
  if (obstacle) return <Badge tone="warn">Held up</Badge>;
  if (triggers.some(({ enabled, needsSecret }) => enabled && needsSecret))
    return <Badge tone="warn">Needs a secret</Badge>;
  return lastRun?.status === "failed" && !lastRun.linkedIssue && <Badge tone="bad">Couldn’t start</Badge>;
}
