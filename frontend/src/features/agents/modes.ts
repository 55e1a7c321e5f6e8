import type { Kind } from "./programs";

/** Permission modes, from the loosest to the strictest. */
const MODES = ["free", "careful", "ask", "refuse"] as const;
export type Mode = (typeof MODES)[number];

type Settings = Record<string, unknown>;

interface Scale {
  /** What each mode that the program has sets in adapterConfig. */
  settings: Partial<Record<Mode, Settings>>;
  read: (config: Settings) => Mode;
  /** What the program may do in the careful mode. */
  careful?: string;
}

const SANDBOX = "dangerouslyBypassApprovalsAndSandbox";

function switched(key: string, careful: string): Scale {
  const settings = { free: { [key]: true }, careful: { [key]: false } };
  return { settings, careful, read: (config) => (config[key] === true ? "free" : "careful") };
}

function named(key: string, free: string, ask: string, refuse: string): Scale {
  const settings = { free: { [key]: free }, ask: { [key]: ask }, refuse: { [key]: refuse } };
  return { settings, read: (config) => (config[key] === free ? "free" : config[key] === refuse ? "refuse" : "ask") };
}

const codex = switched(
  SANDBOX,
  "Codex keeps its sandbox. It still runs commands, reads your files and uses the network, but changes only its own and temporary folders, so some tasks can’t be finished.",
);
const acp = named("acpxPermissionMode", "approve-all", "approve-reads", "deny-all");
const opencode = named("opencodePermissionMode", "allow", "ask", "deny");

export const SCALES: Record<Kind, Scale> = {
  claude: switched(
    "dangerouslySkipPermissions",
    "Claude Code keeps its permission checks. It edits files in its own folder and can use the network, but most other commands are refused, so some tasks can’t be finished.",
  ),
  codex,
  codexNative: {
    settings: {
      free: { codexPermissionMode: "never", [SANDBOX]: true },
      careful: { codexPermissionMode: "never", [SANDBOX]: false },
      ask: { codexPermissionMode: "untrusted", [SANDBOX]: true },
    },
    careful: codex.careful,
    read: (config) => (config.codexPermissionMode === "untrusted" ? "ask" : codex.read(config)),
  },
  claudeNative: acp,
  acp,
  opencode,
  opencodeNative: opencode,
};

export function modesOf(kind: Kind): Mode[] {
  return MODES.filter((mode) => SCALES[kind].settings[mode]);
}

/** The mode itself if the program has it, else its next stricter one, else its strictest. */
export function nearestMode(kind: Kind, wanted: Mode): Mode {
  const offered = modesOf(kind);
  return offered.find((mode) => MODES.indexOf(mode) >= MODES.indexOf(wanted)) ?? offered.at(-1) ?? wanted;
}
