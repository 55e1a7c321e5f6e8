import type { Instance } from "@/api/types";
import { account, idOf, type World } from "@/gallery";

const openai = { provider: "openai", isDefault: false } as const;
const ailing = { ...openai, status: "needs_attention" } as const;

/** An account in each condition that one can be in. */
export const accounts = {
  working: account({ ...openai, name: "Research", keyHint: "9Z4k" }),
  refused: account({
    ...ailing,
    name: "Studio",
    problem: "key_refused",
    statusReason: "OpenAI no longer accepts the key of “Studio”.",
  }),
  spent: account({
    ...ailing,
    name: "Prepaid",
    problem: "no_credit",
    statusReason: "The balance of “Prepaid” is empty. Add credit at OpenAI, or use another account.",
  }),
  signedOut: account({
    ...ailing,
    name: "ChatGPT Team",
    method: "subscription",
    maxLeases: 1,
    problem: "signed_out",
    statusReason: "“ChatGPT Team” is signed out. Sign in again.",
  }),
  computer: account({
    name: "Claude subscription",
    provider: "anthropic",
    method: "subscription",
    signIn: "computer",
    maxLeases: 3,
    leasesInUse: 2,
  }),
  elsewhere: account({ ...openai, name: "Side project", keyHint: "m2Tc", companyId: idOf("company SIDE") }),
};

const KEYCHAIN_MESSAGES: Record<Instance["keychain"]["state"], string> = {
  ready: "Keys are kept in this computer's keychain.",
  locked: "The keychain is locked. Unlock it to continue.",
  absent:
    "No keychain is running. Start one that offers the Secret Service, such as GNOME Keyring, KWallet or KeePassXC.",
  unresponsive: "The keychain is not answering. Answer its prompt if one is open, or restart it, and try again.",
};

export function withKeychain(world: World, state: Instance["keychain"]["state"]): World {
  const keychain = { mode: "os", state, message: KEYCHAIN_MESSAGES[state] } as const;
  return { ...world, instance: { ...world.instance, keychain } };
}
