import {
  INSTALL_FAILED,
  installs,
  OLD_NODE,
  withoutPrograms,
  withProgram,
} from "@/features/programs/programs.fixtures";
import { empty, expect, failing, loading, type Meta, type StoryObj, TEXT } from "@/gallery";

export default {
  title: "Trial/Preparation",
  parameters: { address: "/try-it", world: withoutPrograms(empty) },
} satisfies Meta;

export const NothingInstalled: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Installing: StoryObj = {
  parameters: { api: installs },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Install Claude Code" }));
    const row = (await canvas.findByRole("progressbar")).closest("li");
    expect(row).not.toHaveTextContent("Not found");
    expect(canvas.getByRole("button", { name: "Start the trial" })).toBeDisabled();
  },
};

export const InstallFailedCrowded: StoryObj = {
  parameters: {
    world: withoutPrograms(empty, {
      ...INSTALL_FAILED,
      message: `npm could not write to /home/さくら/${TEXT.unbroken}.`,
    }),
    viewport: "phone",
  },
};

export const NoNpm: StoryObj = {
  name: "No npm",
  parameters: { world: withoutPrograms(empty, undefined, { npm: false }) },
};

export const NativeRunnerNeedsAProgram: StoryObj = {
  parameters: { world: withProgram(empty, "claude_acp", { path: null }) },
  play: async ({ canvas, userEvent }) => {
    expect(await canvas.findByRole("button", { name: "Start the trial" })).toBeEnabled();
    await userEvent.click(canvas.getByRole("radio", { name: "Native runner" }));
    expect(await canvas.findByRole("button", { name: "Install Claude Agent ACP" })).toBeVisible();
    expect(canvas.getByText("Not found on this computer")).toBeVisible();
    expect(canvas.getByRole("button", { name: "Start the trial" })).toBeDisabled();
  },
};

export const NativeRunnerNeedsANewerNode: StoryObj = {
  parameters: { world: withProgram(empty, "claude_acp", { problem: OLD_NODE }), viewport: "phone" },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("radio", { name: "Native runner" }));
    expect(canvas.getByRole("heading", { name: "The trial needs a newer Node.js" })).toBeVisible();
    expect(canvas.getByRole("button", { name: "Start the trial" })).toBeDisabled();
  },
};

export const Ready: StoryObj = { parameters: { world: empty } };
