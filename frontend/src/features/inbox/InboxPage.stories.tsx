import {
  ago,
  approval,
  comment,
  crowded,
  empty,
  expect,
  failing,
  loading,
  type Meta,
  type StoryObj,
  staff,
  task,
  typical,
  type World,
  wait,
} from "@/gallery";
import { ASKS, asking } from "../interactions/asks.fixtures";

const mine = { assigneeAgentId: staff.ada.id, status: "in_progress" } as const;
const pricing = task({ ...mine, issueNumber: 21, title: "Write the pricing page’s copy" });
const policy = task({
  issueNumber: 22,
  title: "Shorten the terms of sale",
  status: "in_review",
  assigneeUserId: "local-board",
  updatedAt: ago({ minutes: 2 }),
});
const logo = task({
  ...mine,
  issueNumber: 23,
  title: "Put the partners’ logos in the footer",
  status: "blocked",
  wait: wait({ kind: "blocked", message: "Send me the logos as SVG files." }),
});
const said = (issueId: string, body: string) => comment({ issueId, body, authorAgentId: staff.ada.id });

const busy: World = {
  ...typical,
  tasks: [...typical.tasks, pricing, policy, logo],
  cards: [...typical.cards, asking(ASKS.questions, pricing.id, { title: "Two things before I start" })],
  comments: [said(policy.id, "It is half as long now, and the **30 days** are in the first line.")],
  approvals: [
    ...typical.approvals,
    approval({
      type: "request_board_approval",
      status: "approved",
      requestedByAgentId: staff.ada.id,
      payload: { title: "Buy a stock photo", summary: "For the top of the pricing page.", price: "$49" },
      decisionNote: "Only this once.",
      decidedAt: ago({ minutes: 12 }),
    }),
  ],
};

export default {
  title: "Company/Inbox",
  parameters: { address: "/ACME/inbox", world: busy, viewport: { width: 1280, height: 940 } },
} satisfies Meta;

export const Typical: StoryObj = {};

export const AnsweringOpensTheNext: StoryObj = {
  parameters: {
    api: {
      "POST /api/issues/{id}/interactions/{interactionId}/respond": ({ world }) => {
        world.cards.pop();
        return asking(ASKS.questions, pricing.id, { status: "answered" });
      },
    },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("radio", { name: "Monthly" }));
    await userEvent.click(canvas.getByRole("button", { name: "Send answers" }));
    expect(await canvas.findByRole("button", { name: "Accept as done" })).toBeVisible();
  },
};

export const OpenedAgain: StoryObj = {
  play: async ({ canvas, userEvent, step, world, emit }) => {
    await step("Something arrives while the user is elsewhere", async () => {
      await userEvent.click(canvas.getByRole("link", { name: "Tasks" }));
      await canvas.findByRole("heading", { name: "Tasks", level: 1 });
      const chore = { issueNumber: 26, title: "Sign the lease", assigneeUserId: "local-board", updatedAt: ago({}) };
      world.tasks.push(task({ ...chore, status: "todo" }));
      emit({ type: "issue.wait", payload: {} });
      await canvas.findByRole("link", { name: /Sign the lease/ });
    });
    await userEvent.click(canvas.getByRole("link", { name: /^Inbox/ }));
    expect(await canvas.findByRole("button", { name: /Sign the lease/ })).toHaveAttribute("aria-expanded", "true");
  },
};

export const BlockedTask: StoryObj = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: /logos in the footer/ }));
    expect(await canvas.findByRole("textbox", { name: "Comment" })).toBeVisible();
  },
};

const launch = task({
  ...mine,
  issueNumber: 24,
  title: "Launch",
  wait: wait({ kind: "subtasks", message: "Waiting for its subtasks." }),
});
const unowned = task({ issueNumber: 25, title: "Check the prices", status: "backlog", parentId: launch.id });

export const SubtaskThatNobodyHas: StoryObj = {
  parameters: { world: { ...typical, tasks: [launch, unowned], cards: [], approvals: [] } },
};

export const AllApprovals: StoryObj = {
  parameters: { address: "/ACME/inbox?tab=approvals" },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: /stock photo/ }));
    expect(await canvas.findByText("Only this once.")).toBeVisible();
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: { width: 375, height: 1400 } } };
