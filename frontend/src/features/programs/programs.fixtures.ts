import type { Instance, Program } from "@/api/types";
import { type Fixtures, program, type World } from "@/gallery";

export const DOWNLOADING: Program["install"] = {
  phase: "installing",
  message: "Downloading Claude Code 2.1.0…",
  bytes: 31_000_000,
  totalBytes: 78_000_000,
};

export const INSTALL_FAILED: Program["install"] = {
  phase: "failed",
  message: "npm could not reach its registry. Check your connection and try again.",
  bytes: 0,
  totalBytes: 0,
};

/** The same world on a computer that has no agent program, with Claude Code's install as given. */
export function withoutPrograms(world: World, install?: Program["install"], rest?: Partial<Instance>): World {
  const programs = [
    program({
      adapterType: "claude_local",
      path: null,
      instructions: "curl -fsSL https://example.com/claude/install.sh | bash",
      ...(install && { install }),
    }),
    program({ adapterType: "codex_local", path: null, instructions: "brew install codex" }),
    program({ adapterType: "claude_acp", path: null }),
    program({ adapterType: "opencode_local", path: null, instructions: "brew install opencode" }),
  ];
  return { ...world, instance: { ...world.instance, programs, ...rest } };
}

export const OLD_NODE = "Claude Agent ACP needs Node.js 22 or later, and this computer has version 20.11.1.";

/** The same world, but for what is given about one of its programs. */
export function withProgram(world: World, adapterType: string, given: Partial<Program>): World {
  const programs = world.instance.programs.map((each) =>
    each.adapterType === adapterType ? { ...each, ...given } : each,
  );
  return { ...world, instance: { ...world.instance, programs } };
}

export const installs: Fixtures = {
  "POST /api/instance/programs/{adapterType}/install": ({ world, params }) => {
    for (const each of world.instance.programs) if (each.adapterType === params.adapterType) each.install = DOWNLOADING;
    return { ok: true };
  },
};
