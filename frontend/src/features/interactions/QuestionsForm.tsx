import { useId } from "react";
import type { Card } from "@/api/types";
import { Choice } from "@/ui/Choice";
import { useDraft } from "@/ui/drafts";
import { TextArea } from "@/ui/fields";
import { AnswerForm } from "./AnswerForm";
import { toggled } from "./choose";
import type { Question, Questions } from "./shapes";

interface Given {
  optionIds: string[];
  otherText: string;
}

const NOTHING: Given = { optionIds: [], otherText: "" };

export function QuestionsForm({ card, payload }: { card: Card; payload: Questions }) {
  // By position, since a question's id is the agent's to choose and may be any text.
  const draft = useDraft<Record<number, Given>>(`card:${card.id}`, {});
  const given = (index: number) => draft.value[index] ?? NOTHING;
  const answers = payload.questions.map(({ id }, index) => ({ questionId: id, ...given(index) }));
  const answered = ({ optionIds, otherText }: Given) => optionIds.length > 0 || otherText.trim() !== "";
  return (
    <AnswerForm
      card={card}
      agreement={{ answers }}
      ready={answers.some(answered) && payload.questions.every(({ required }, at) => !required || answered(given(at)))}
      agreeLabel={payload.submitLabel || (answers.length > 1 ? "Send answers" : "Send answer")}
      declineLabel="Skip"
      onDone={draft.clear}
    >
      {payload.questions.map((question, index) => (
        <QuestionFields
          key={question.id}
          question={question}
          optional={!question.required && answers.length > 1}
          given={given(index)}
          onChange={(next) => draft.change({ [index]: next })}
        />
      ))}
    </AnswerForm>
  );
}

interface FieldsProps {
  question: Question;
  optional: boolean;
  given: Given;
  onChange: (given: Given) => void;
}

function QuestionFields({ question, optional, given, onChange }: FieldsProps) {
  const group = useId();
  const { prompt, helpText, options, allowOther = true } = question;
  const single = question.selectionMode === "single";
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="wrap-anywhere whitespace-pre-line font-medium">
        <bdi>{prompt}</bdi> {optional && <span className="ml-1 text-xs font-normal text-muted">Optional</span>}
      </legend>
      {helpText && (
        <p dir="auto" className="-mt-1 text-muted">
          {helpText}
        </p>
      )}
      {options.map(({ id, label, description }) => (
        <Choice
          key={id}
          group={single ? group : undefined}
          label={label}
          detail={description}
          checked={given.optionIds.includes(id)}
          onToggle={() => onChange({ ...given, optionIds: single ? [id] : toggled(given.optionIds, id) })}
        />
      ))}
      {allowOther && (
        <div>
          <TextArea
            aria-label={options.length > 0 ? `In your own words: ${prompt}` : prompt}
            placeholder={options.length > 0 ? "Something else, or a remark" : "Your answer"}
            maxLength={20_000}
            value={given.otherText}
            onChange={(event) => onChange({ ...given, otherText: event.target.value })}
            className="control py-1.5"
          />
        </div>
      )}
      {single && given.optionIds.length > 0 && (allowOther || !question.required) && (
        <button
          type="button"
          onClick={() => onChange({ ...given, optionIds: [] })}
          className="h-6 rounded-sm text-xs text-muted hover:text-ink"
        >
          Clear the choice
        </button>
      )}
    </fieldset>
  );
}
