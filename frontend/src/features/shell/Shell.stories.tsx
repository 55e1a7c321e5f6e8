import {
  crowded,
  expect,
  instance,
  type Meta,
  pending,
  type StoryObj,
  staff,
  typical,
  unreachable,
  within,
} from "@/gallery";

export default {
  title: "Shell/Window",
  parameters: { address: "/ACME/issues" },
} satisfies Meta;

export const Starting: StoryObj = { parameters: { api: { "GET /api/companies": pending } } };

export const NotAnswering: StoryObj = { parameters: { address: "/", api: { "GET /api/companies": unreachable } } };

export const NotFound: StoryObj = { parameters: { address: "/ACME/nowhere" } };

const marks =
  (name: string): StoryObj["play"] =>
  ({ canvas }) => {
    const links = within(canvas.getByRole("navigation", { name: "Main" })).getAllByRole("link");
    expect(links.filter(({ ariaCurrent }) => ariaCurrent).map(({ textContent }) => textContent?.trim())).toEqual([
      name,
    ]);
  };

export const OnANewRoutine: StoryObj = {
  parameters: { address: "/ACME/new-routine", api: { "GET /api/schedule-preview": pending } },
  play: marks("Routines"),
};

export const OnANewAgent: StoryObj = { parameters: { address: "/ACME/new-agent" }, play: marks("Agents") };

export const OnAnAgent: StoryObj = { parameters: { address: "/ACME/agents/ada" }, play: marks("Ada") };

const former = { ...staff.ada, status: "terminated" } as const;

export const OnAFormerAgent: StoryObj = {
  parameters: { address: "/ACME/agents/ada", world: { ...typical, agents: [former, staff.grace] } },
  play: marks("Agents"),
};

export const Paused: StoryObj = {
  parameters: { api: { "PATCH /api/instance": ({ world, body }) => Object.assign(world.instance, body) } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Pause everything" }));
    expect(await canvas.findByText("Everything is paused.")).toBeVisible();
  },
};

export const ConnectionLost: StoryObj = {
  play: async ({ canvas, disconnect }) => {
    disconnect();
    expect(await canvas.findByRole("alert")).toHaveTextContent("isn’t answering");
  },
};

export const PausedAndLostNarrow: StoryObj = {
  ...ConnectionLost,
  parameters: { world: { ...typical, instance: instance({ paused: true }) }, viewport: "phone" },
};

export const CrowdedCompanies: StoryObj = {
  parameters: { world: crowded },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByTitle("Switch company"));
    expect(await screen.findByRole("menuitem", { name: "New company" })).toBeVisible();
  },
};

export const CrowdedSidebarNarrow: StoryObj = {
  parameters: { world: crowded, viewport: "phone" },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Open the sidebar" }));
    expect(await screen.findByRole("dialog", { name: "Sidebar" })).toBeVisible();
  },
};
