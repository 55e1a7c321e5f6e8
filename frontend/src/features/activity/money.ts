import { textOf } from "@/api/client";
import type { Activity } from "@/api/types";
import { METRICS, nameOf, quantity, WINDOWS } from "@/features/budgets/vocabulary";
import { dollars } from "@/ui/format";

function keyOf<T extends object>(table: T, key: string | undefined): keyof T | undefined {
  return key !== undefined && key in table ? (key as keyof T) : undefined;
}

/** The phrase for an action about a budget or a cost, in which % stands for whose budget it is. */
export function moneyPhrase({ action, details }: Pick<Activity, "action" | "details">): string | undefined {
  if (action === "cost.reported") return `reported a cost of ${dollars(Number(details.costUsd ?? 0))}`;
  if (details.type === "budget_override_required") {
    return {
      "approval.created": "asked you to raise the budget of %",
      "approval.approved": "let the work of % go on",
      "approval.rejected": "declined to raise the budget of %",
      "approval.cancelled": "withdrew the request to raise the budget of %",
    }[action];
  }
  const metric = keyOf(METRICS, textOf(details, "metric"));
  const windowKind = keyOf(WINDOWS, textOf(details, "windowKind"));
  if (!metric || !windowKind) return undefined;
  const budget = `the ${nameOf({ metric, windowKind }).toLowerCase()} of %`;
  const amount = quantity(metric, Number(details.amount));
  const answered = details.thresholdType === "soft" ? "dismissed the warning about" : "left work stopped at";
  return {
    "budget.policy_upserted": details.amount === 0 ? `removed ${budget}` : `set ${budget} to ${amount}`,
    "budget.soft_threshold_crossed": `warned that ${budget} is running out`,
    "budget.hard_threshold_crossed": `stopped work at ${budget}, ${amount}`,
    "budget.incident_resolved": `${details.status === "dismissed" ? answered : "lifted the stop at"} ${budget}`,
  }[action];
}
