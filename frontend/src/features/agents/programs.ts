import { textOf } from "@/api/client";
import { asProvider, type Provider } from "@/features/accounts/providers";

/** The ways in which an agent can think with a model: a program, and how the app drives it. */
export type Kind = "claude" | "claudeNative" | "codex" | "codexNative" | "opencode" | "opencodeNative" | "acp";

export interface Runs {
  adapterType: string;
  adapterConfig?: Record<string, unknown>;
}

interface KindFacts extends Runs {
  name: string;
  /** Left out if the settings decide. */
  provider?: Provider;
  /** The adapter type under which the instance lists its program. */
  program?: string;
  /** The same for a second program, which the first one drives. */
  companion?: string;
}

const runner = (provider: string) => ({ adapterType: "paperclip_runner", adapterConfig: { provider } });

export const KINDS: Record<Kind, KindFacts> = {
  claude: { name: "Claude Code", provider: "anthropic", program: "claude_local", adapterType: "claude_local" },
  claudeNative: {
    name: "Claude, native",
    provider: "anthropic",
    program: "claude_acp",
    companion: "claude_local",
    ...runner("acpx"),
  },
  codex: { name: "Codex", provider: "openai", program: "codex_local", adapterType: "codex_local" },
  codexNative: { name: "Codex, native", provider: "openai", program: "codex_local", ...runner("codex") },
  opencode: { name: "OpenCode", program: "opencode_local", adapterType: "opencode_local" },
  opencodeNative: { name: "OpenCode, native", program: "opencode_local", ...runner("opencode") },
  acp: { name: "An ACP program", adapterType: "acp" },
};

export function kindOf({ adapterType, adapterConfig }: Runs): Kind | undefined {
  if (adapterType !== "paperclip_runner") {
    return (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].adapterType === adapterType);
  }
  const provider = textOf(adapterConfig, "provider");
  if (provider === "opencode") return "opencodeNative";
  return provider === "acpx" ? "claudeNative" : "codexNative";
}

/** Whether the program runs any provider's models, so that its model setting names the provider too. */
export function namesProvider(kind: Kind | undefined): boolean {
  return kind === "opencode" || kind === "opencodeNative";
}

/** Whose account an agent spends on. An endpoint or a managed provider is nobody's, and brings its own key. */
export function providerOf(agent: Runs): Provider | undefined {
  const kind = kindOf(agent);
  if (namesProvider(kind)) {
    return asProvider(textOf(agent.adapterConfig, "model")?.trim().split("/")[0]);
  }
  return kind === "acp" ? asProvider(textOf(agent.adapterConfig, "provider")) : kind && KINDS[kind].provider;
}

/** Only a vendor's own program can use its subscription. */
export function needsKey(kind: Kind | undefined): boolean {
  return !!kind && !KINDS[kind].provider;
}

export function programName(adapterType: string, adapterConfig?: Runs["adapterConfig"]): string {
  if (adapterType === "paperclip_runner" && !adapterConfig) return "The native runner";
  const kind = kindOf({ adapterType, adapterConfig });
  const others: Record<string, string> = { process: "A command", http: "A webhook" };
  return kind ? KINDS[kind].name : (others[adapterType] ?? adapterType);
}
