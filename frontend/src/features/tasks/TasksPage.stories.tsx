import { crowded, empty, expect, failing, loading, type Meta, type StoryObj, staff, task, waitFor } from "@/gallery";

export default {
  title: "Tasks/Task list",
  parameters: { address: "/ACME/issues" },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowded } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: "phone" } };

export const NoMatch: StoryObj<{ filter: string }> = {
  args: { filter: "submarine" },
  play: async ({ args, canvas, userEvent, step }) => {
    await step("Filter by a word that no task has", async () => {
      await userEvent.type(canvas.getByRole("textbox", { name: "Filter tasks" }), args.filter);
      expect(await canvas.findByRole("heading", { name: "No task matches" })).toBeVisible();
    });
  },
};

export const TaskArrives: StoryObj = {
  play: async ({ canvas, step, world, emit }) => {
    await step("An agent creates a task", () => {
      world.tasks.push(task({ issueNumber: 10, title: "Update the help pages", assigneeAgentId: staff.grace.id }));
      emit({ type: "activity.logged", payload: { entityType: "issue" } });
    });
    await step("It appears without a refresh", () =>
      waitFor(() => expect(canvas.getByRole("link", { name: /Update the help pages/ })).toBeVisible()),
    );
  },
};
