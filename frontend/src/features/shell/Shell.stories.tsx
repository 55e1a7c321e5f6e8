import { crowded, expect, instance, type Meta, pending, type StoryObj, typical, unreachable } from "@/gallery";

export default {
  title: "Shell/Window",
  parameters: { address: "/ACME/issues" },
} satisfies Meta;

export const Starting: StoryObj = { parameters: { api: { "GET /api/companies": pending } } };

export const NotAnswering: StoryObj = { parameters: { address: "/", api: { "GET /api/companies": unreachable } } };

export const NotFound: StoryObj = { parameters: { address: "/ACME/nowhere" } };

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
