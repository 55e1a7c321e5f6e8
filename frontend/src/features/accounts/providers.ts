export const PROVIDERS = {
  anthropic: {
    name: "Anthropic",
    choice: "Claude",
    detail: "With an Anthropic key",
    keysPage: "https://console.anthropic.com/settings/keys",
    adapterType: "claude_local",
  },
  openai: {
    name: "OpenAI",
    choice: "OpenAI",
    detail: "With an OpenAI key",
    keysPage: "https://platform.openai.com/api-keys",
    adapterType: "codex_local",
  },
} as const;

export type Provider = keyof typeof PROVIDERS;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as Provider[];

export function asProvider(id: string | null | undefined): Provider | undefined {
  return PROVIDER_IDS.find((known) => known === id);
}

export function providerName(id: string): string {
  const provider = asProvider(id);
  return provider ? PROVIDERS[provider].name : id;
}
