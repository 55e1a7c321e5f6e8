import { CircleCheck, ListChecks, ListPlus, MessageCircleQuestionMark } from "lucide-react";
import { textOf } from "@/api/client";
import type { Card } from "@/api/types";
import { useAgentName } from "@/features/company/context";
import { isolated } from "@/ui/format";
import { ConfirmationForm } from "./ConfirmationForm";
import { QuestionsForm } from "./QuestionsForm";
import { SuggestionsForm } from "./SuggestionsForm";
import { askIn } from "./shapes";

const LOOKS = {
  ask_user_questions: { icon: MessageCircleQuestionMark, byAgent: "asks you", otherwise: "A question for you" },
  request_confirmation: { icon: CircleCheck, byAgent: "asks you to confirm", otherwise: "To confirm" },
  request_checkbox_confirmation: { icon: ListChecks, byAgent: "asks you to choose", otherwise: "To choose" },
  suggest_tasks: { icon: ListPlus, byAgent: "suggests tasks", otherwise: "Suggested tasks" },
};

/** A pending question, confirmation, checklist or suggestion, answered in place. */
export function AskCard({ card }: { card: Card }) {
  const ask = askIn(card);
  const asker = useAgentName(card.createdByAgentId);
  const { icon: Icon, byAgent, otherwise } = LOOKS[ask.kind];
  const opening = card.createdByAgentId ? `${isolated(asker)} ${byAgent}` : otherwise;
  const title = card.title ?? textOf(card.payload, "title");
  return (
    <section aria-label={opening} className="card overflow-hidden border-warn/30">
      <div className="flex gap-3 border-b border-warn/20 bg-warn-wash px-3.5 py-2.5">
        <Icon className="mt-0.5 text-warn" />
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p role="status" className="font-medium">
            {title ? `${opening}: ${isolated(title)}` : opening}
          </p>
          {card.summary && (
            <p dir="auto" className="mt-0.5 whitespace-pre-line text-soft">
              {card.summary}
            </p>
          )}
        </div>
      </div>
      {ask.kind === "ask_user_questions" ? (
        <QuestionsForm card={card} payload={ask.payload} />
      ) : ask.kind === "suggest_tasks" ? (
        <SuggestionsForm card={card} payload={ask.payload} />
      ) : (
        <ConfirmationForm card={card} payload={ask.payload} />
      )}
    </section>
  );
}
