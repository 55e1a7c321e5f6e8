import { useQuery } from "@tanstack/react-query";
import { instanceQuery } from "@/api/queries";
import { expect, type Meta, type StoryObj, TEXT, typical } from "@/gallery";
import { ProgramList } from "./ProgramList";
import { INSTALL_FAILED, installs, OLD_NODE, withoutPrograms, withProgram } from "./programs.fixtures";

function Programs() {
  return (
    <div className="card max-w-2xl">
      <ProgramList programs={useQuery(instanceQuery).data?.programs ?? []} />
    </div>
  );
}

export default { title: "Programs/List", component: Programs, parameters: { api: installs } } satisfies Meta;

const withoutOptional = withProgram(withProgram(typical, "claude_acp", { path: null }), "opencode_local", {
  path: null,
});

export const AllInstalled: StoryObj = {};

export const OptionalOnesMissing: StoryObj = { parameters: { world: withoutOptional } };

export const OldNode: StoryObj = {
  parameters: { world: withProgram(withoutOptional, "claude_acp", { path: "/usr/bin/acp", problem: OLD_NODE }) },
  play: async ({ canvas }) => {
    expect(await canvas.findByText(OLD_NODE)).toBeVisible();
  },
};

export const NoNpm: StoryObj = {
  name: "No npm",
  parameters: { world: withoutPrograms(typical, undefined, { npm: false }) },
};

export const Crowded: StoryObj = {
  parameters: {
    viewport: "phone",
    world: withProgram(withProgram(withoutOptional, "opencode_local", { install: INSTALL_FAILED }), "claude_acp", {
      path: `/home/さくら/${TEXT.unbroken}/claude-agent-acp`,
      problem: OLD_NODE,
    }),
  },
};
