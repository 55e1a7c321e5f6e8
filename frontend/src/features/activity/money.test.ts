import { expect, test } from "vitest";
import { moneyPhrase } from "./money";

const monthly = { metric: "billed_cents", windowKind: "calendar_month_utc", amount: 5000 };
const daily = { metric: "subscription_runs", windowKind: "calendar_day_utc", amount: 20 };

test.each([
  ["budget.policy_upserted", monthly, "set the monthly budget of % to $50.00"],
  ["budget.policy_upserted", { ...daily, amount: 0 }, "removed the daily run limit of %"],
  ["budget.hard_threshold_crossed", daily, "stopped work at the daily run limit of %, 20 runs"],
  ["budget.incident_resolved", { ...monthly, status: "resolved" }, "lifted the stop at the monthly budget of %"],
  ["approval.created", { type: "budget_override_required" }, "asked you to raise the budget of %"],
  ["cost.reported", { costUsd: 0.001 }, "reported a cost of <$0.01"],
  ["approval.created", { type: "hire_agent" }, undefined],
])("%s is put into words", (action, details, phrase) => {
  expect(moneyPhrase({ action, details })).toBe(phrase);
});
