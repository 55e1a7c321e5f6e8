import type { Account, Agent } from "@/api/types";
import {
  account,
  ago,
  card,
  empty,
  expect,
  type Fixtures,
  idOf,
  type Meta,
  type PlayContext,
  refusal,
  run,
  type StoryObj,
  staff,
  task,
  transcript,
  type World,
  wait,
} from "@/gallery";

const GOOD_KEY = "fixture-key-that-works";
const claude = { ...staff.grace, status: "idle" } satisfies Agent;
const codex = staff.linus;

/** A company whose one task waits for an account for `asker`. */
function asking(asker: Agent, accounts: Account[] = [], summary?: string): World {
  const request = card(asker, { issueId: idOf("ACME-1"), ...(summary && { summary }) });
  const waiting = task({
    issueNumber: 1,
    title: "Test the checkout on every plan",
    status: "blocked",
    assigneeAgentId: asker.id,
    createdAt: ago({ minutes: 5 }),
    wait: wait({ kind: "account", provider: String(request.payload.serviceSlug), message: request.summary ?? "" }),
  });
  return { ...empty, agents: [staff.ada, asker], tasks: [waiting], cards: [request], accounts };
}

function ailing(problem: Account["problem"], summary: string): World {
  return asking(
    codex,
    [account({ name: "Team key", provider: "openai", status: "needs_attention", problem })],
    summary,
  );
}

const refused = ailing("key_refused", "OpenAI no longer accepts the key of “Team key”.");

const api: Fixtures = {
  "POST /api/companies/{companyId}/ai-connections": ({ body, world }) => {
    const [request, waiting] = [world.cards[0], world.tasks[0]];
    if (body.apiKey !== GOOD_KEY || !request || !waiting) {
      return refusal(422, "OpenAI refused this key. Check that you copied all of it and that it is still active.");
    }
    const connected = account({ name: body.name, provider: body.provider });
    const resumed = run({
      agentId: codex.id,
      issueId: waiting.id,
      status: "running",
      createdAt: ago({}),
      usageJson: null,
    });
    world.accounts.push(connected);
    world.runs.push(resumed);
    world.transcripts[resumed.id] = transcript("The account works. I’ll start with the Starter plan.");
    Object.assign(request, { status: "accepted", resolvedAt: ago({ seconds: 1 }) });
    Object.assign(waiting, { status: "in_progress", wait: null, executionRunId: resumed.id });
    return { connectionId: connected.id, grantId: connected.grantId };
  },
};

/** The card within its task. Its other states are under Card states. */
export default {
  title: "Connections/In-task connections",
  parameters: { address: "/ACME/issues/ACME-1", world: asking(codex), api },
} satisfies Meta;

async function press({ canvas, userEvent }: PlayContext, name: string) {
  await userEvent.click(await canvas.findByRole("button", { name }));
}

/** Opens the card and finds the button called `offer` in it. */
function open(context: PlayContext, offer: string) {
  return context.step("The card opens in place, with no dialog", async () => {
    await press(context, "Fix connection");
    const button = await context.canvas.findByRole("button", { name: offer });
    expect(context.canvas.getByRole("region", { name: "Connection needed" })).toContainElement(button);
    expect(context.screen.queryByRole("dialog")).toBeNull();
  });
}

function enterKey(context: PlayContext, key: string) {
  return context.step("Enter a key", async () => {
    await context.userEvent.click(await context.canvas.findByPlaceholderText("Enter API key here"));
    await context.userEvent.paste(key);
    await press(context, "Connect");
  });
}

export const Waiting: StoryObj = {};

export const NewClaudeConnection: StoryObj = {
  name: "New Claude connection",
  parameters: { world: asking(claude) },
  play: (context) => open(context, "Sign in to Claude"),
};

export const NewClaudeApiConnection: StoryObj = {
  name: "New Claude API connection",
  parameters: { world: asking(claude) },
  play: async (context) => {
    await open(context, "Use API key instead");
    await context.step("Choosing a key shows an empty field for it", async () => {
      await press(context, "Use API key instead");
      expect(context.canvas.getByRole("radio", { name: "Claude API" })).toBeChecked();
      expect(context.canvas.getByLabelText("Anthropic API key")).toHaveFocus();
      expect(context.canvas.getByLabelText("Anthropic API key")).toHaveValue("");
    });
  },
};

export const NewCodexConnection: StoryObj = {
  name: "New Codex connection",
  play: (context) => open(context, "Sign in to ChatGPT"),
};

export const NewCodexConnectionNarrow: StoryObj = {
  name: "New Codex connection, narrow",
  parameters: { viewport: "phone" },
  play: (context) => open(context, "Sign in to ChatGPT"),
};

export const NewCodexConnectionComplete: StoryObj = {
  name: "New Codex connection, complete",
  play: async (context) => {
    const { canvas, step, requests } = context;
    await open(context, "Use API key instead");
    await press(context, "Use API key instead");
    await enterKey(context, GOOD_KEY);
    await step("The card settles and the task goes on", async () => {
      expect(await canvas.findByText("OpenAI account connected")).toBeVisible();
      expect(await canvas.findByText(/start with the Starter plan/)).toBeVisible();
      expect(canvas.queryByRole("region", { name: "Connection needed" })).toBeNull();
      expect(requests.filter(({ route }) => route?.match(/^POST .*\/ai-connections$/))).toHaveLength(1);
    });
  },
};

export const AiRepairCancel: StoryObj = {
  name: "Repair, cancelled",
  parameters: { world: refused },
  play: async (context) => {
    const { canvas, step } = context;
    await open(context, "Replace the key");
    await step("Cancelling closes the repair and keeps the card", async () => {
      await press(context, "Cancel");
      expect(canvas.queryByTestId("ai-connection-inline-repair")).toBeNull();
      expect(canvas.getByRole("button", { name: "Fix connection" })).toHaveFocus();
    });
  },
};

export const AiRepairInvalidKey: StoryObj = {
  name: "Repair, invalid key",
  parameters: { world: refused },
  play: async (context) => {
    const { canvas, step } = context;
    await open(context, "Replace the key");
    await press(context, "Replace the key");
    await enterKey(context, "fixture-key-with-a-typo");
    await step("The reason is shown, the field is cleared and the card stays", async () => {
      expect(await canvas.findByRole("alert")).toHaveTextContent("OpenAI refused this key.");
      expect(canvas.getByPlaceholderText("Enter API key here")).toHaveValue("");
      expect(canvas.getByRole("region", { name: "Connection needed" })).toBeVisible();
    });
  },
};

export const Settled: StoryObj = {
  parameters: {
    world: {
      ...asking(codex),
      tasks: [task({ issueNumber: 1, title: "Test the checkout on every plan", assigneeAgentId: codex.id })],
      cards: (["rejected", "cancelled", "accepted"] as const).map((status, index) =>
        card(codex, { issueId: idOf("ACME-1"), status, createdAt: ago({ minutes: 30 - 10 * index }) }),
      ),
    },
  },
};
