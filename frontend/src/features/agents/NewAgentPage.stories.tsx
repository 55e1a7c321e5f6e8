import { DOWNLOADING, OLD_NODE, withoutPrograms, withProgram } from "@/features/programs/programs.fixtures";
import {
  company,
  crowded,
  empty,
  environment,
  expect,
  failing,
  loading,
  type Meta,
  refusal,
  type StoryObj,
  TEXT,
  typical,
} from "@/gallery";

export default { title: "Agents/Hire", parameters: { address: "/ACME/new-agent" } } satisfies Meta;

export const Typical: StoryObj = {
  play: async ({ canvas, userEvent, step }) => {
    await step("Enter in the name leads to the choices, and hires nobody", async () => {
      await userEvent.type(canvas.getByLabelText("Agent name"), "Iris{Enter}");
      expect(canvas.getByRole("radio", { name: "Claude Code" })).toHaveFocus();
    });
  },
};

export const Native: StoryObj = {
  parameters: { viewport: { width: 1200, height: 1150 } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("radio", { name: "Be more careful" }));
    await userEvent.click(canvas.getByRole("checkbox", { name: /native runner/ }));
    expect(canvas.getByRole("radio", { name: "Ask me first" })).toBeChecked();
  },
};

export const NativeWithOldNode: StoryObj = {
  parameters: {
    world: withProgram(typical, "claude_acp", { problem: OLD_NODE }),
    viewport: { width: 1200, height: 1350 },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("checkbox", { name: /native runner/ }));
    expect(await canvas.findByText(OLD_NODE)).toBeVisible();
  },
};

export const OpenCodeMissing: StoryObj = {
  name: "OpenCode missing",
  parameters: {
    world: withProgram(typical, "opencode_local", { path: null }),
    viewport: { width: 1200, height: 1400 },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("radio", { name: "OpenCode" }));
    expect(await canvas.findByRole("button", { name: "Install OpenCode" })).toBeVisible();
  },
};

export const AnotherProgram: StoryObj = {
  parameters: { viewport: { width: 1200, height: 1350 } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("radio", { name: "Another program" }));
    await userEvent.selectOptions(canvas.getByLabelText("Pays with"), "openai");
    expect(canvas.getByLabelText("Variable for the base URL")).toHaveValue("OPENAI_BASE_URL");
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const ProgramInstalling: StoryObj = {
  parameters: { world: withoutPrograms(typical, DOWNLOADING), viewport: { width: 1200, height: 1000 } },
};

export const CrowdedAndRefused: StoryObj = {
  parameters: {
    world: { ...crowded, companies: [company({ requireBoardApprovalForNewAgents: true })] },
    viewport: { width: 375, height: 1400 },
    api: {
      "POST /api/companies/{companyId}/environments": () => environment({ name: "Sandbox", driver: "sandbox" }),
      "POST /api/companies/{companyId}/agent-hires": refusal(409, `An agent is already called “${TEXT.unbroken}”.`),
    },
  },
  play: async ({ canvas, userEvent }) => {
    const entries = { "Agent name": TEXT.unbroken, "Job title": TEXT.arabic, Instructions: TEXT.japanese };
    for (const [label, text] of Object.entries(entries)) {
      await userEvent.click(canvas.getByLabelText(label));
      await userEvent.paste(text);
    }
    await userEvent.click(canvas.getByRole("button", { name: "Agree and hire" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("already called");
    expect(canvas.getByLabelText("Instructions")).toHaveValue(TEXT.japanese);
  },
};
