import { PackageX } from "lucide-react";
import { expect, type Meta, refusal, type StoryObj, staff, TEXT, typical } from "@/gallery";
import { Notice } from "@/ui/Notice";
import { ProgramFix } from "./ProgramFix";
import { DOWNLOADING, INSTALL_FAILED, installs, OLD_NODE, withoutPrograms, withProgram } from "./programs.fixtures";

type FixStory = StoryObj<typeof ProgramFix>;

export default {
  title: "Programs/Missing program",
  component: ProgramFix,
  args: { agent: staff.ada },
  decorators: [
    (Story) => (
      <Notice tone="warn" icon={PackageX} title="Waiting for a program.">
        <Story />
      </Notice>
    ),
  ],
  parameters: { world: withoutPrograms(typical), api: installs },
} satisfies Meta<typeof ProgramFix>;

export const Missing: FixStory = {};

export const Installing: FixStory = {
  play: async ({ canvas, userEvent, world }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Install Claude Code" }));
    expect(await canvas.findByRole("progressbar")).toHaveAttribute("aria-valuenow", "40");
    expect(world.instance.programs[0]?.install).toEqual(DOWNLOADING);
  },
};

export const Failed: FixStory = { parameters: { world: withoutPrograms(typical, INSTALL_FAILED) } };

export const NoNpm: FixStory = {
  name: "No npm",
  parameters: { world: withoutPrograms(typical, undefined, { npm: false }), viewport: "phone" },
};

const nativeClaude = { ...staff.ada, adapterType: "paperclip_runner", adapterConfig: { provider: "acpx" } };

export const NativeClaude: FixStory = {
  args: { agent: nativeClaude },
  play: async ({ canvas }) => {
    expect(await canvas.findByRole("button", { name: "Install Claude Agent ACP" })).toBeVisible();
  },
};

export const NativeClaudeWithoutClaudeCode: FixStory = {
  args: { agent: nativeClaude },
  parameters: { world: withProgram(typical, "claude_local", { path: null }) },
  play: async ({ canvas }) => {
    expect(await canvas.findByRole("button", { name: "Install Claude Code" })).toBeVisible();
  },
};

export const OldNode: FixStory = {
  args: { agent: nativeClaude },
  parameters: { world: withProgram(typical, "claude_acp", { problem: OLD_NODE }) },
  play: async ({ canvas }) => {
    expect(await canvas.findByRole("link", { name: "nodejs.org" })).toBeVisible();
  },
};

export const OpenCode: FixStory = {
  name: "OpenCode",
  args: { agent: { ...staff.ada, adapterType: "opencode_local" } },
  play: async ({ canvas }) => {
    expect(await canvas.findByRole("button", { name: "Install OpenCode" })).toBeVisible();
  },
};

export const CrowdedPathRefused: FixStory = {
  args: { agent: { ...staff.ada, adapterConfig: { command: `/opt/${TEXT.unbroken}/クロード` } } },
  parameters: {
    viewport: "phone",
    api: { "PATCH /api/agents/{id}": refusal(422, `There is no program at /opt/${TEXT.unbroken}/クロード.`) },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Try again" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("There is no program");
  },
};
