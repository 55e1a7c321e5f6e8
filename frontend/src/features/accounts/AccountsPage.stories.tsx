import type { Account } from "@/api/types";
import {
  crowded,
  empty,
  expect,
  failing,
  loading,
  type Meta,
  refusal,
  type StoryObj,
  typical,
  waitFor,
} from "@/gallery";
import { accounts, withKeychain } from "./accounts.fixtures";

const having = (...more: Account[]) => withKeychain({ ...typical, accounts: [...typical.accounts, ...more] }, "ready");
const subscriptions = { ...typical, accounts: [accounts.computer, accounts.signedOut] };

export default {
  title: "Accounts/Account list",
  parameters: { address: "/ACME/accounts", world: having(accounts.working) },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: withKeychain(crowded, "ready") } };

export const CrowdedNarrow: StoryObj = { parameters: { world: withKeychain(crowded, "locked"), viewport: "phone" } };

export const KeychainLocked: StoryObj = { parameters: { world: withKeychain(typical, "locked") } };

export const KeychainAbsent: StoryObj = { parameters: { world: withKeychain(empty, "absent") } };

export const KeychainUnresponsive: StoryObj = {
  parameters: {
    world: withKeychain(typical, "unresponsive"),
    api: { "POST /api/instance/keychain/unlock": refusal(503, "The keychain did not answer in time.") },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Check again" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("did not answer in time");
  },
};

export const RefusedKeyAndEmptyBalance: StoryObj = { parameters: { world: having(accounts.refused, accounts.spent) } };

export const ReplaceKey: StoryObj = {
  parameters: { world: having(accounts.refused) },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "Replace the key" }));
    await waitFor(() => expect(screen.getByLabelText("New key for “Studio”")).toHaveFocus());
  },
};

export const Subscriptions: StoryObj = {
  parameters: { world: subscriptions },
  play: async ({ screen, userEvent, step }) => {
    await step("This computer’s working sign-in cannot be renewed from here", async () => {
      await userEvent.click(screen.getByRole("button", { name: "Actions for Claude subscription" }));
      const items = await screen.findAllByRole("menuitem");
      expect(items.map(({ textContent }) => textContent.trim())).toEqual(["Edit…", "Remove…"]);
      await userEvent.keyboard("{Escape}");
    });
  },
};

export const Leases: StoryObj = {
  parameters: { world: subscriptions },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "Change the leases of Claude subscription" }));
    expect(await screen.findByLabelText("Leases")).toHaveFocus();
  },
};

export const Remove: StoryObj = {
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "Actions for Research" }));
    await userEvent.click(await screen.findByRole("menuitem", { name: "Remove…" }));
    expect(await screen.findByRole("dialog")).toHaveTextContent("The key itself stays valid with OpenAI.");
  },
};

export const FromAnotherCompany: StoryObj = {
  parameters: { world: { ...typical, otherAccounts: [accounts.elsewhere] } },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "Add account" }));
    await userEvent.click(await screen.findByRole("radio", { name: "OpenAI" }));
    expect(await screen.findByText(/from another of your companies/)).toBeVisible();
  },
};
