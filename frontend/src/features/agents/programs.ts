import type { Provider } from "@/features/accounts/providers";

interface ModelProgram {
  name: string;
  provider: Provider;
  /** The setting in adapterConfig that lets the program act without asking. */
  freedom: string;
  /** What the program may do with that setting off. */
  careful: string;
}

/** The agent programs that think with a provider's models, by adapter type. */
export const MODEL_PROGRAMS = {
  claude_local: {
    name: "Claude Code",
    provider: "anthropic",
    freedom: "dangerouslySkipPermissions",
    careful:
      "Claude Code keeps its permission checks. It edits files in its own folder and can use the network, but most other commands are refused, so some tasks can’t be finished.",
  },
  codex_local: {
    name: "Codex",
    provider: "openai",
    freedom: "dangerouslyBypassApprovalsAndSandbox",
    careful:
      "Codex keeps its sandbox. It still runs commands, reads your files and uses the network, but changes only its own and temporary folders, so some tasks can’t be finished.",
  },
} as const satisfies Record<string, ModelProgram>;

export type ModelAdapter = keyof typeof MODEL_PROGRAMS;

export function modelProgram(adapterType: string): ModelProgram | undefined {
  return (MODEL_PROGRAMS as Record<string, ModelProgram>)[adapterType];
}

export function programName(adapterType: string): string {
  const others: Record<string, string> = { process: "A command", http: "A webhook" };
  return modelProgram(adapterType)?.name ?? others[adapterType] ?? adapterType;
}
