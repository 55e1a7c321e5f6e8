import type { Card } from "@/api/types";
import { ago, card, idOf, staff } from "@/gallery";
import type { Ask } from "./shapes";

const common = { version: 1, supersedeOnUserComment: false } as const;

export const ASKS = {
  questions: {
    kind: "ask_user_questions",
    payload: {
      ...common,
      questions: [
        {
          id: "billing",
          prompt: "Which price should the page show first?",
          selectionMode: "single",
          required: true,
          options: [
            { id: "monthly", label: "Monthly", description: "What customers pay today" },
            { id: "yearly", label: "Yearly", description: "Looks 17% cheaper" },
          ],
        },
        { id: "more", prompt: "Is anything off limits?", selectionMode: "single", required: false, options: [] },
      ],
    },
  },
  confirmation: {
    kind: "request_confirmation",
    payload: {
      ...common,
      prompt: "May I delete the 412 unused discount codes?",
      detailsMarkdown: "None was used in the last **18 months**. This cannot be undone.",
      acceptLabel: "Delete them",
      rejectRequiresReason: true,
    },
  },
  checklist: {
    kind: "request_checkbox_confirmation",
    payload: {
      ...common,
      prompt: "Which currencies go live on the first day?",
      options: ["Euro", "Pound", "Yen"].map((label) => ({ id: label, label })),
      defaultSelectedOptionIds: ["Euro"],
      minSelected: 1,
      maxSelected: 2,
    },
  },
  suggestions: {
    kind: "suggest_tasks",
    payload: {
      ...common,
      tasks: [
        { clientKey: "table", title: "Build the table", assigneeAgentId: staff.grace.id, priority: "high" },
        { clientKey: "phone", parentClientKey: "table", title: "Fit it to a phone", description: "Down to 375 px." },
        { clientKey: "mail", title: "Tell existing customers", assigneeAgentId: staff.maya.id },
      ],
    },
  },
} satisfies Record<string, Ask>;

/** A card on which Ada asks something. */
export function asking(ask: Ask, issueId: string, given: Partial<Card> = {}): Card {
  const id = idOf(`ask ${ask.kind} ${given.status}`);
  return card(staff.ada, { ...ask, id, issueId, title: null, summary: null, createdAt: ago({ minutes: 1 }), ...given });
}
