import type { Account } from "@/api/types";

/** The providers that have a program and a subscription of their own. */
export const VENDORS = {
  anthropic: {
    name: "Anthropic",
    choice: "Claude",
    plan: "Claude",
    detail: "Runs Claude Code",
    leaseAdvice: "More at once use up the plan’s allowance sooner.",
    billingPage: "https://console.anthropic.com/settings/billing",
    keysPage: "https://console.anthropic.com/settings/keys",
    adapterType: "claude_local",
  },
  openai: {
    name: "OpenAI",
    choice: "OpenAI",
    plan: "ChatGPT",
    detail: "Runs Codex",
    leaseAdvice: "With more than one, runs that renew the sign-in at the same moment can sign you out.",
    billingPage: "https://platform.openai.com/settings/organization/billing",
    keysPage: "https://platform.openai.com/api-keys",
    adapterType: "codex_local",
  },
} as const;

export type Vendor = keyof typeof VENDORS;

export const VENDOR_IDS = Object.keys(VENDORS) as Vendor[];

export function asVendor(id: string | null | undefined): Vendor | undefined {
  return VENDOR_IDS.find((known) => known === id);
}

/** The providers with which a company can have an account. */
export const PROVIDERS = {
  ...VENDORS,
  openrouter: {
    name: "OpenRouter",
    choice: "OpenRouter",
    detail: "Runs OpenCode",
    billingPage: "https://openrouter.ai/settings/credits",
    keysPage: "https://openrouter.ai/settings/keys",
  },
} as const;

export type Provider = keyof typeof PROVIDERS;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as Provider[];

export function asProvider(id: string | null | undefined): Provider | undefined {
  return PROVIDER_IDS.find((known) => known === id);
}

/** A provider's name, as far as its id tells. */
export function providerName(id: string): string {
  const provider = asProvider(id);
  if (provider) return PROVIDERS[provider].name;
  return id.startsWith("lpr_") ? "An organisation’s provider" : id;
}

/** What kind of account it is, such as "OpenAI API key ending in 7Q2x". */
export function describeAccount({ name, provider, method, keyHint, signIn, problem }: Account): string {
  const vendor = asVendor(provider);
  if (method === "api_key" || !vendor) {
    return `${providerName(provider)} API key${keyHint ? ` ending in ${keyHint}` : ""}`;
  }
  const { plan } = VENDORS[vendor];
  const own = problem === "signed_out" ? "Was signed in for this app" : "Signed in for this app";
  const where = signIn === "computer" ? "Uses this computer’s sign-in" : own;
  return name.includes(plan) ? where : `${plan} subscription · ${where}`;
}
