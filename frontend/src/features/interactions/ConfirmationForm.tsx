import type { Card } from "@/api/types";
import { Choice } from "@/ui/Choice";
import { useDraft } from "@/ui/drafts";
import { Markdown } from "@/ui/Markdown";
import { AnswerForm } from "./AnswerForm";
import { boundsOf, toggled } from "./choose";
import { DocumentFold } from "./DocumentFold";
import type { Checklist, Confirmation } from "./shapes";

/** A yes or no, which for a checklist comes with a choice of options. */
export function ConfirmationForm({ card, payload }: { card: Card; payload: Confirmation | Checklist }) {
  const list = "options" in payload ? payload : undefined;
  const draft = useDraft(`card:${card.id}`, { ids: list?.defaultSelectedOptionIds ?? [] });
  const { ids } = draft.value;
  const bounds = list && boundsOf(list);
  return (
    <AnswerForm
      card={card}
      agreement={list ? { selectedOptionIds: ids } : {}}
      ready={!list || (ids.length >= list.minSelected && ids.length <= (list.maxSelected ?? ids.length))}
      agreeLabel={payload.acceptLabel || "Confirm"}
      declineLabel={payload.rejectLabel || "Decline"}
      reasonRequired={payload.rejectRequiresReason}
      onDone={draft.clear}
    >
      <fieldset className="min-w-0 space-y-1.5">
        <legend className="wrap-anywhere whitespace-pre-line font-medium last:mb-0">
          <bdi>{payload.prompt}</bdi> {bounds && <span className="ml-1 text-xs font-normal text-muted">{bounds}</span>}
        </legend>
        {payload.detailsMarkdown && <Markdown text={payload.detailsMarkdown} small />}
        {payload.target && <DocumentFold issueId={card.issueId} documentKey={payload.target.key} />}
        {list?.options.map(({ id, label, description }) => (
          <Choice
            key={id}
            label={label}
            detail={description}
            checked={ids.includes(id)}
            onToggle={() => draft.change({ ids: toggled(ids, id) })}
          />
        ))}
      </fieldset>
    </AnswerForm>
  );
}
