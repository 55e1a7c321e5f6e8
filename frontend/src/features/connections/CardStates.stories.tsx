import type { Account, Card, SignInAttempt } from "@/api/types";
import { accounts, withKeychain } from "@/features/accounts/accounts.fixtures";
import { DOWNLOADING, withoutPrograms } from "@/features/programs/programs.fixtures";
import {
  agent,
  ago,
  card,
  crowded,
  expect,
  type Fixtures,
  failing,
  idOf,
  loading,
  type Meta,
  type PlayContext,
  type StoryObj,
  staff,
  TEXT,
  typical,
  type World,
  waitFor,
} from "@/gallery";
import { ConnectionCard } from "./ConnectionCard";
import { SettledCard } from "./SettledCard";

const issueId = idOf("ACME-3");
const arabic = agent({ name: "ليلى عبد الرحمن 2", adapterType: "codex_local" });
const forClaude = { ...typical, accounts: [], cards: [card(staff.ada, { issueId })] };

function ailing(account: Account): World {
  const summary = `Waiting for an OpenAI account. ${account.statusReason}`;
  return { ...typical, accounts: [account], cards: [card(staff.linus, { issueId, summary })] };
}

function settled(status: Card["status"], asker = staff.linus): World {
  return { ...typical, cards: [card(asker, { issueId, status, resolvedAt: ago({ minutes: 2 }) })] };
}

function signingIn(given: Partial<SignInAttempt>): Fixtures {
  const attempt: SignInAttempt = {
    sessionId: idOf("sign-in"),
    connectionId: null,
    expiresAt: ago({ minutes: -10 }),
    phase: "waiting",
    needsCode: false,
    url: "https://example.com/oauth/authorize?client_id=agent-program&response_type=code&state=k3Jq9x",
    ...given,
  };
  return {
    "POST /api/companies/{companyId}/ai-connections/local/attempts": attempt,
    "GET /api/companies/{companyId}/ai-connections/local/attempts/{id}": attempt,
    "DELETE /api/companies/{companyId}/ai-connections/local/attempts/{id}": attempt,
  };
}

/** Opens the card, and checks which button Enter would press next. */
const opensOn =
  (name: string | RegExp) =>
  async ({ canvas, userEvent }: PlayContext) => {
    await userEvent.click(canvas.getByRole("button", { name: "Fix connection" }));
    await waitFor(() => expect(canvas.getAllByRole("button", { name })[0]).toHaveFocus());
  };

async function startSignIn(context: PlayContext) {
  await opensOn(/^Sign in to/)(context);
  await context.userEvent.keyboard("{Enter}");
}

export default {
  title: "Connections/Card states",
  render: (_, { world }) =>
    world.cards.map((each) =>
      each.status === "pending" ? (
        <ConnectionCard key={each.id} card={each} />
      ) : (
        <SettledCard key={each.id} card={each} />
      ),
    ),
} satisfies Meta;

export const Loading: StoryObj = {
  parameters: { api: loading },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Fix connection" }));
    expect(await canvas.findByRole("button", { name: "Cancel" })).toBeVisible();
    expect(canvas.getByRole("status", { name: "Loading" })).toBeInTheDocument();
  },
};

export const Failed: StoryObj = { parameters: { api: failing }, play: opensOn("Try again") };

export const Crowded: StoryObj = {
  parameters: {
    world: {
      ...crowded,
      cards: [card(arabic, { issueId, summary: `Waiting for an OpenAI account. “${TEXT.unbroken}” was removed.` })],
    },
  },
  play: opensOn(/^Use this account/),
};

export const CrowdedNarrow: StoryObj = { ...Crowded, parameters: { ...Crowded.parameters, viewport: "phone" } };

export const ExistingAccounts: StoryObj = {
  parameters: { world: { ...typical, accounts: [accounts.working, accounts.elsewhere] } },
  play: opensOn("Use this account: Research"),
};

export const SignedInOnThisComputer: StoryObj = {
  parameters: { world: { ...typical, signedIn: true } },
  play: opensOn("Use this computer’s sign-in"),
};

export const RefusedKey: StoryObj = {
  parameters: { world: ailing(accounts.refused) },
  play: opensOn("Replace the key"),
};

export const EmptyBalance: StoryObj = { parameters: { world: ailing(accounts.spent) }, play: opensOn("Try again") };

export const SignedOut: StoryObj = {
  parameters: { world: ailing(accounts.signedOut) },
  play: opensOn("Sign in again"),
};

export const ProgramInstalling: StoryObj = {
  parameters: { world: withoutPrograms(forClaude, DOWNLOADING) },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Fix connection" }));
    expect(await canvas.findByText(/which is being installed/)).toBeVisible();
  },
};

export const KeychainLocked: StoryObj = {
  parameters: { world: withKeychain(typical, "locked"), viewport: "phone" },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Fix connection" }));
    await userEvent.click(await canvas.findByRole("button", { name: "Use API key instead" }));
    expect(await canvas.findByRole("button", { name: "Unlock" })).toBeVisible();
  },
};

export const SignInLink: StoryObj = {
  parameters: { world: forClaude, api: signingIn({ needsCode: true }) },
  play: async (context) => {
    await startSignIn(context);
    expect(await context.canvas.findByLabelText("Sign-in code")).toBeVisible();
    expect(context.canvas.getByRole("link", { name: "Open the sign-in page" })).toHaveFocus();
  },
};

export const DeviceCode: StoryObj = {
  parameters: { api: signingIn({ userCode: "K7QD-M2XP4" }), viewport: "phone" },
  play: async (context) => {
    await startSignIn(context);
    expect(await context.canvas.findByText("K7QD-M2XP4")).toBeVisible();
  },
};

export const SignInCancelled: StoryObj = {
  parameters: { api: signingIn({}) },
  play: async (context) => {
    await startSignIn(context);
    await context.userEvent.click(await context.canvas.findByRole("button", { name: "Cancel sign-in" }));
    expect(await context.canvas.findByRole("button", { name: "Sign in to ChatGPT" })).toHaveFocus();
  },
};

export const SignInFailed: StoryObj = {
  parameters: {
    api: signingIn({ phase: "failed", message: "The sign-in was not finished within 10 minutes. Start it again." }),
  },
  play: async (context) => {
    await startSignIn(context);
    expect(await context.canvas.findByRole("alert")).toHaveTextContent("Start it again.");
  },
};

export const Declined: StoryObj = { parameters: { world: settled("rejected") } };

export const Withdrawn: StoryObj = { parameters: { world: settled("expired", arabic), viewport: "phone" } };
