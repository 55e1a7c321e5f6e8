import type { components } from "@/api/schema";
import type { Card } from "@/api/types";

type Schemas = components["schemas"];

export type Questions = Schemas["InteractionQuestions"];
export type Question = Schemas["InteractionQuestion"];
export type Confirmation = Schemas["InteractionConfirmation"];
export type Checklist = Schemas["InteractionChecklist"];
export type Suggestions = Schemas["InteractionSuggestions"];
export type Suggestion = Schemas["InteractionSuggestion"];
export type Result = Schemas["InteractionResult"];

export type Ask =
  | { kind: "ask_user_questions"; payload: Questions }
  | { kind: "request_confirmation"; payload: Confirmation }
  | { kind: "request_checkbox_confirmation"; payload: Checklist }
  | { kind: "suggest_tasks"; payload: Suggestions };

/** The server has checked a card's payload against its kind. */
export function askIn({ kind, payload }: Card): Ask {
  return { kind, payload } as Ask;
}

export function resultOf({ result }: Card): Partial<Result> {
  return result ?? {};
}
