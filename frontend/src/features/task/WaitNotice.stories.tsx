import type { Wait } from "@/api/types";
import {
  ago,
  company,
  expect,
  instance,
  type Meta,
  policy,
  program,
  refusal,
  run,
  type StoryObj,
  staff,
  TEXT,
  typical,
  type World,
  wait,
  waitFor,
} from "@/gallery";
import { WAITS } from "../tasks/vocabulary";
import { RECEIPTS_ID, withReceipts } from "./task.fixtures";

interface Args {
  kind: Wait["kind"];
  message: string;
  /** Until the task tries again by itself, or 0 if it does not. */
  seconds: number;
}

const waiting =
  (records: Partial<World> = {}, blockedBy: World["tasks"] = []) =>
  ({ kind, message, seconds }: Args) =>
    withReceipts(
      {
        status: ["failed", "stalled", "blocked", "account"].includes(kind) ? "blocked" : "todo",
        wait: wait({ kind, message, until: seconds ? ago({ seconds: -seconds }) : null }),
        blockedBy,
      },
      records,
    );

const ran = (given: Partial<World["runs"][number]>) => ({
  runs: [run({ agentId: staff.ada.id, issueId: RECEIPTS_ID, ...given })],
});
const queued = ran({ status: "queued" });

export default {
  title: "Tasks/Waits",
  args: { seconds: 0 },
  argTypes: { kind: { control: "select", options: Object.keys(WAITS) } },
  parameters: { address: "/ACME/issues/ACME-20", world: waiting(), viewport: { width: 1280, height: 640 } },
} satisfies Meta<Args>;

type Story = StoryObj<Args>;

export const RateLimit: Story = {
  args: {
    kind: "rate_limit",
    message: "Anthropic's rate limit was reached. The task goes on when it resets.",
    seconds: 45,
  },
  parameters: { world: waiting(ran({ status: "failed", errorCode: "provider_rate_limited" })) },
};

export const Offline: Story = {
  args: {
    kind: "offline",
    message: "Anthropic cannot be reached. The task goes on when the connection is back.",
    seconds: 20,
  },
  parameters: { world: waiting(ran({ status: "failed", errorCode: "provider_unreachable" })) },
};

export const RetryRefused: Story = {
  args: { kind: "retry", message: "Claude Code exited with status 1. Retry 1 of 2 is next.", seconds: 120 },
  parameters: { api: { "POST /api/issues/{id}/retry": refusal(409, "This task is already running.") } },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Retry now" }));
    expect(await screen.findByText("This task is already running.")).toBeVisible();
  },
};

const LOCKED = "The keychain is locked.";

export const Keychain: Story = {
  args: { kind: "keychain", message: LOCKED },
  parameters: {
    world: waiting({ instance: instance({ keychain: { mode: "os", state: "locked", message: LOCKED } }) }),
  },
};

export const KeychainNarrow: Story = { ...Keychain, parameters: { ...Keychain.parameters, viewport: "phone" } };

export const AccountDeclined: Story = { args: { kind: "account", message: "Waiting for an Anthropic account." } };

export const Lease: Story = {
  args: { kind: "lease", message: "Waiting for its turn on “Claude subscription”, which runs 3 at a time." },
  parameters: { world: waiting(queued) },
};

export const Budget: Story = {
  args: {
    kind: "budget",
    message: "The company's monthly budget is used up. The task goes on when you raise it, or next month.",
  },
  parameters: {
    world: waiting({
      ...ran({ status: "interrupted", errorCode: "budget_exceeded" }),
      companies: [company({ budgetMonthlyCents: 5000, spentMonthlyCents: 5003 })],
    }),
  },
};

export const BudgetRaised: Story = {
  ...Budget,
  parameters: {
    ...Budget.parameters,
    api: {
      "POST /api/companies/{companyId}/budgets/policies": ({ world, body }) => {
        for (const task of world.tasks) task.wait = null;
        return policy({ amount: body.amount, observedAmount: 5003 });
      },
    },
  },
  play: async ({ canvas, userEvent, requests }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Raise the budget" }));
    await waitFor(() => expect(canvas.queryByRole("region", { name: "What this task is waiting for" })).toBeNull());
    expect(requests.find(({ method }) => method === "POST")?.body).toMatchObject({
      scopeType: "company",
      amount: 7600,
    });
  },
};

export const Folder: Story = {
  args: { kind: "folder", message: "Waiting for its turn: another run is working in the project's folder." },
  parameters: { world: waiting(queued) },
};

export const EarlierRun: Story = {
  args: {
    kind: "earlier_run",
    message: "Waiting for an earlier run to end on another computer. The connection to it was lost.",
  },
  parameters: { world: waiting(queued) },
};

export const Capacity: Story = {
  args: { kind: "capacity", message: "Waiting for a free place. This computer runs 4 at a time." },
  parameters: { world: waiting(queued) },
};

export const Blocker: Story = {
  args: { kind: "blocker", message: "Waiting for ACME-2, ACME-3 to be done." },
  parameters: { world: waiting({}, typical.tasks.slice(1, 4)) },
};

export const AgentPaused: Story = {
  args: { kind: "agent_paused", message: "Ada is paused." },
  parameters: { world: waiting({ agents: [{ ...staff.ada, status: "paused" }] }) },
};

export const EverythingPaused: Story = {
  args: { kind: "paused", message: "Everything is paused." },
  parameters: { world: waiting({ ...queued, instance: instance({ paused: true }) }) },
};

export const ProgramMissing: Story = {
  args: { kind: "program", message: "Waiting for Claude Code to be installed." },
  parameters: {
    world: waiting({ instance: instance({ programs: [program({ adapterType: "claude_local", path: null })] }) }),
  },
  play: async ({ canvas }) => expect(await canvas.findByRole("button", { name: "I already have it" })).toBeVisible(),
};

export const EnvironmentUnusable: Story = {
  args: { kind: "environment", message: "“Build host” cannot be used. It refused the key." },
  parameters: { world: waiting(ran({})) },
};

export const Stalled: Story = {
  args: { kind: "stalled", message: "Ada stopped twice without finishing this task or saying what it needs." },
  parameters: { world: waiting(ran({})) },
};

export const Stopped: Story = {
  args: { kind: "stopped", message: "You stopped Ada." },
  parameters: { world: waiting(ran({ status: "cancelled" })) },
};

export const Failed: Story = {
  args: { kind: "failed", message: "Claude Code exited with status 1. It failed 3 times." },
  parameters: { world: waiting(ran({ status: "failed" })) },
};

export const CrowdedNarrow: Story = {
  args: { kind: "blocked", message: `${TEXT.japanese} ${TEXT.unbroken}` },
  parameters: { world: waiting({ agents: [{ ...staff.ada, name: TEXT.unbroken }] }), viewport: "phone" },
};
