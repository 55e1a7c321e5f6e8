import type { Approval, Card } from "@/api/types";
import { WAITS } from "@/features/tasks/vocabulary";
import type { BadgeTone } from "@/ui/marks";
import type { Entry } from "./queries";

const CARDS: Record<Card["kind"], string> = {
  connection_intent: WAITS.account.label,
  ask_user_questions: "Question",
  request_confirmation: "To confirm",
  request_checkbox_confirmation: "To choose",
  suggest_tasks: "Suggestion",
};

const STOPS: Partial<Record<Approval["type"], string>> = {
  budget_override_required: WAITS.budget.label,
  runaway_work: "On hold",
};

/** What kind of thing an item is, in a word or two. */
export function labelOf({ kind, card, approval, issue }: Entry): { label: string; tone: BadgeTone } {
  if (card) return { label: CARDS[card.kind], tone: card.kind === "connection_intent" ? "warn" : "accent" };
  if (approval) return { label: STOPS[approval.type] ?? "Approval", tone: STOPS[approval.type] ? "warn" : "accent" };
  if (kind === "permission") return { label: "Permission", tone: "warn" };
  if (kind === "review") return { label: "To review", tone: "good" };
  if (kind === "changes") return { label: "To merge", tone: "good" };
  if (kind === "assigned") return { label: "Yours to do", tone: "plain" };
  if (kind === "needed") return { label: "Needs an agent", tone: "warn" };
  const waiting = issue?.wait?.kind;
  if (!waiting || waiting === "blocked" || waiting === "blocker") return { label: "Blocked", tone: "warn" };
  return { label: WAITS[waiting].label, tone: waiting === "failed" ? "bad" : "warn" };
}
