import { compactNumber, dollars, plural } from "@/ui/format";
import type { Policy } from "./queries";

type Metric = Policy["metric"];
type Kind = Pick<Policy, "metric" | "windowKind">;

interface MetricWords {
  label: string;
  noun: string;
  unit: string;
  /** How many of the stored amount make one of what the user types. */
  scale: number;
}

export const METRICS: Record<Metric, MetricWords> = {
  billed_cents: { label: "Money", noun: "budget", unit: "dollars", scale: 100 },
  subscription_tokens: { label: "Subscription tokens", noun: "token limit", unit: "tokens", scale: 1 },
  subscription_runs: { label: "Subscription runs", noun: "run limit", unit: "runs", scale: 1 },
};

export const WINDOWS: Record<Policy["windowKind"], { label: string; adjective: string; span: string }> = {
  calendar_month_utc: { label: "Each month", adjective: "Monthly", span: "this month" },
  calendar_day_utc: { label: "Each day", adjective: "Daily", span: "today" },
  lifetime: { label: "In total", adjective: "Total", span: "in all" },
};

/** "Monthly budget" or "Daily run limit". */
export function nameOf({ metric, windowKind }: Kind): string {
  return `${WINDOWS[windowKind].adjective} ${METRICS[metric].noun}`;
}

export function quantity(metric: Metric, amount: number): string {
  if (metric === "billed_cents") return dollars(amount / 100);
  return metric === "subscription_runs" ? plural(amount, "run") : `${compactNumber(amount)} tokens`;
}

/** "$12.40 of $50.00" or "3 of 20 runs". */
export function usageOf({ metric, amount, observedAmount }: Policy): string {
  const used = metric === "billed_cents" ? quantity(metric, observedAmount) : compactNumber(observedAmount);
  return `${used} of ${quantity(metric, amount)}`;
}

/** When usage starts again from nothing, for a budget that does. */
export function resetOf({ windowKind, windowEnd }: Policy): string | undefined {
  if (!windowEnd) return undefined;
  if (windowKind === "calendar_day_utc") return "at midnight UTC";
  return `on ${new Date(windowEnd).toLocaleDateString("en", { month: "long", day: "numeric", timeZone: "UTC" })}`;
}

export function toTyped(metric: Metric, amount: number): string {
  return String(amount / METRICS[metric].scale);
}

export function fromTyped(metric: Metric, typed: string): number {
  return Math.round(Number(typed) * METRICS[metric].scale);
}

/** The attributes of a field in which an amount above `floor` is typed. */
export function amountField(metric: Metric, floor = 0) {
  const { scale } = METRICS[metric];
  return { type: "number", required: true, min: (floor + 1) / scale, max: 1e12, step: 1 / scale };
}
