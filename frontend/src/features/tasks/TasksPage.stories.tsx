import { crowdedWithLabels, withLabels } from "@/features/labels/labels.fixtures";
import { empty, expect, failing, loading, type Meta, refusal, type StoryObj, staff, task, waitFor } from "@/gallery";

export default {
  title: "Tasks/Task list",
  parameters: { address: "/ACME/issues", world: withLabels },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowdedWithLabels } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowdedWithLabels, viewport: "phone" } };

export const NoMatch: StoryObj<{ filter: string }> = {
  args: { filter: "submarine" },
  play: async ({ args, canvas, userEvent, step }) => {
    await step("Filter by a word that no task has", async () => {
      await userEvent.type(canvas.getByRole("textbox", { name: "Filter tasks" }), args.filter);
      expect(await canvas.findByRole("heading", { name: "No task matches" })).toBeVisible();
    });
  },
};

export const Filtered: StoryObj = { parameters: { address: "/ACME/issues?status=todo,in_progress&priority=high" } };

export const SelectedNarrow: StoryObj = {
  parameters: { world: crowdedWithLabels, viewport: "phone" },
  play: async ({ canvas, userEvent }) => {
    await canvas.findByRole("list", { name: "Tasks" });
    await userEvent.keyboard("jx{Control>}a{/Control}");
    expect(await canvas.findByText("57 selected")).toBeVisible();
  },
};

const NEEDS_ASSIGNEE = "Nothing was changed, because of ACME-7. A task that is in progress needs an assignee.";

export const BulkChangeRefused: StoryObj = {
  parameters: { api: { "PATCH /api/companies/{companyId}/issues": refusal(422, NEEDS_ASSIGNEE) } },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(await canvas.findByRole("checkbox", { name: "Select ACME-5" }));
    await userEvent.keyboard("{Shift>}{ArrowDown}{/Shift}s");
    await userEvent.click(await screen.findByRole("button", { name: "In progress" }));
    expect(await screen.findByText(NEEDS_ASSIGNEE)).toBeVisible();
    expect(await canvas.findByText("2 selected")).toBeVisible();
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
