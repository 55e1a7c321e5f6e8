import type { CostLine } from "@/features/budgets/queries";
import { compactNumber, dollars } from "@/ui/format";

/** What the charts can show. Work on a subscription costs no money, so it has a measure of its own. */
export interface Measure {
  label: string;
  of: (line: CostLine) => number;
  format: (value: number) => string;
}

export const MONEY: Measure = { label: "Spend", of: (line) => line.costUsd, format: dollars };

export const SUBSCRIPTION_TOKENS: Measure = {
  label: "Subscription tokens",
  of: (line) => line.subscriptionTokens,
  format: compactNumber,
};
