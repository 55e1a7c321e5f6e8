import { ago, expect, idOf, type Meta, refusal, type StoryObj, TEXT } from "@/gallery";
import { RECEIPTS_ID, withReceipts } from "../task/task.fixtures";
import { AskCard } from "./AskCard";
import { ASKS, asking } from "./asks.fixtures";
import type { Ask } from "./shapes";

const shown = (ask: Ask, title?: string) => () => <AskCard card={asking(ask, RECEIPTS_ID, { title })} />;

export default {
  title: "Cards/Questions and confirmations",
  parameters: { viewport: { width: 800, height: 520 } },
} satisfies Meta;

export const AnsweredElsewhere: StoryObj = {
  render: shown(ASKS.questions),
  parameters: {
    api: {
      "POST /api/issues/{id}/interactions/{interactionId}/respond": refusal(409, "This card was already answered."),
    },
  },
  play: async ({ canvas, userEvent, requests }) => {
    expect(canvas.getByRole("button", { name: "Send answers" })).toBeDisabled();
    await userEvent.click(canvas.getByRole("radio", { name: "Yearly" }));
    await userEvent.click(canvas.getByRole("button", { name: "Send answers" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("already answered");
    expect(requests.find(({ method }) => method === "POST")?.body).toEqual({
      answers: [
        { questionId: "billing", optionIds: ["yearly"], otherText: "" },
        { questionId: "more", optionIds: [], otherText: "" },
      ],
    });
  },
};

export const DecliningNeedsAReason: StoryObj = {
  render: shown(ASKS.confirmation),
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Decline…" }));
    expect(canvas.getByRole("button", { name: "Decline" })).toBeDisabled();
  },
};

export const Checklist: StoryObj = { render: shown(ASKS.checklist, "Launch currencies") };

export const Suggestions: StoryObj = {
  render: shown(ASKS.suggestions),
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("checkbox", { name: "Build the table" }));
    expect(canvas.getByRole("button", { name: "Create 1 task" })).toBeVisible();
  },
};

export const CrowdedNarrow: StoryObj = {
  render: shown(
    {
      ...ASKS.checklist,
      payload: {
        ...ASKS.checklist.payload,
        prompt: TEXT.long,
        acceptLabel: TEXT.unbroken,
        defaultSelectedOptionIds: ["arabic"],
        options: Object.entries(TEXT).map(([id, label]) => ({ id, label })),
      },
    },
    TEXT.japanese,
  ),
  parameters: { viewport: { width: 375, height: 1100 } },
};

const settled = (ask: Ask, status: "answered" | "accepted" | "rejected" | "expired", result: object) =>
  asking(ask, RECEIPTS_ID, { status, result: { ...result }, resolvedAt: ago({ minutes: 1 }) });

const createdTasks = [{ clientKey: "table", issueId: idOf("table"), identifier: "ACME-2", title: "Build the table" }];

export const InATask: StoryObj = {
  parameters: {
    address: "/ACME/issues/ACME-20",
    viewport: { width: 1280, height: 1200 },
    world: withReceipts(
      {},
      {
        cards: [
          settled(ASKS.questions, "answered", { answers: [{ questionId: "billing", optionIds: ["yearly"] }] }),
          settled(ASKS.suggestions, "accepted", { createdTasks }),
          settled(ASKS.confirmation, "rejected", { reason: "Partners still hand some of them out." }),
          settled(ASKS.confirmation, "expired", { outcome: "superseded_by_comment" }),
          asking(ASKS.checklist, RECEIPTS_ID),
        ],
      },
    ),
  },
  play: async ({ canvas }) => {
    expect(await canvas.findByText("You accepted 1 suggested task")).toBeVisible();
    expect(await canvas.findByRole("button", { name: "Confirm" })).toBeVisible();
  },
};
