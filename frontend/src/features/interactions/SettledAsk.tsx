import { Link } from "@tanstack/react-router";
import { CircleCheck, CircleSlash, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { Card } from "@/api/types";
import { useAgentName, usePrefix } from "@/features/company/context";
import { isolated, plural } from "@/ui/format";
import { Time } from "@/ui/Time";
import { type Ask, askIn, type Result, resultOf } from "./shapes";

const LAPSES: Record<string, string> = {
  issue_closed: "Not answered before the task was closed",
  issue_reassigned: "Not answered before the task was reassigned",
  superseded_by_comment: "You replied in a comment instead",
  stale_target: "The document changed before it was confirmed",
};

/** What was asked on a card and what became of it, as part of the task's story. */
export function SettledAsk({ card }: { card: Card }) {
  const ask = askIn(card);
  const result = resultOf(card);
  const agent = useAgentName(card.resolvedByAgentId);
  const who = card.resolvedByAgentId ? isolated(agent) : "You";
  const agreed = card.status === "answered" || card.status === "accepted";
  const verb = result.createdTasks
    ? `accepted ${plural(result.createdTasks.length, "suggested task")}`
    : { answered: "answered", accepted: "confirmed", rejected: "declined" }[card.status as string];
  const Icon = agreed ? CircleCheck : verb ? CircleX : CircleSlash;
  return (
    <div className="flex gap-2.5 rounded-lg border bg-sunken px-3 py-2.5">
      <Icon className={agreed ? "mt-0.5 text-good" : "mt-0.5 text-muted"} />
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere whitespace-pre-line">
        <p className="font-medium">{verb ? `${who} ${verb}` : (LAPSES[result.outcome ?? ""] ?? "Withdrawn")}</p>
        <Particulars ask={ask} result={result} />
        {(result.reason || result.summaryMarkdown) && (
          <p>“{isolated(result.reason ?? result.summaryMarkdown ?? "")}”</p>
        )}
      </div>
      <Time at={card.resolvedAt ?? card.updatedAt} className="pt-px text-xs text-muted" />
    </div>
  );
}

function Particulars({ ask, result }: { ask: Ask; result: Partial<Result> }) {
  const params = usePrefix();
  const labels = (options: { id: string; label: string }[], ids: string[] = []) =>
    options.filter(({ id }) => ids.includes(id)).map(({ label }) => label);
  switch (ask.kind) {
    case "ask_user_questions":
      return ask.payload.questions.map(({ id, prompt, options }) => {
        const answer = result.answers?.find(({ questionId }) => questionId === id);
        return (
          <Pair key={id} asked={prompt}>
            {[...labels(options, answer?.optionIds), answer?.otherText].filter(Boolean).join(" · ") ||
              (result.answers && "No answer")}
          </Pair>
        );
      });
    case "request_confirmation":
      return <Pair asked={ask.payload.prompt} />;
    case "request_checkbox_confirmation":
      return (
        <Pair asked={ask.payload.prompt}>
          {result.selectedOptionIds && (labels(ask.payload.options, result.selectedOptionIds).join(" · ") || "None")}
        </Pair>
      );
    case "suggest_tasks":
      return (
        <ul>
          {ask.payload.tasks.map(({ clientKey, title }) => {
            const identifier = result.createdTasks?.find((created) => created.clientKey === clientKey)?.identifier;
            return (
              <li key={clientKey} className={identifier ? undefined : "text-muted"}>
                {identifier && (
                  <Link to="/$prefix/issues/$identifier" params={{ ...params, identifier }} className="link mr-1.5">
                    {identifier}
                  </Link>
                )}
                <bdi>{title}</bdi>
                {result.createdTasks && !identifier && " (left out)"}
              </li>
            );
          })}
        </ul>
      );
  }
}

function Pair({ asked, children }: { asked: string; children?: ReactNode }) {
  return (
    <p>
      <bdi className="text-muted">{asked}</bdi>
      <span className="block">
        <bdi>{children}</bdi>
      </span>
    </p>
  );
}
