import { crowdedWithLabels, withLabels } from "@/features/labels/labels.fixtures";
import { expect, type Meta, type StoryObj, waitFor, within } from "@/gallery";

export default {
  title: "Tasks/Task board",
  parameters: { address: "/ACME/issues?view=board", world: withLabels },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Crowded: StoryObj = { parameters: { world: crowdedWithLabels } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowdedWithLabels, viewport: "phone" } };

export const MovedByKeyboard: StoryObj = {
  parameters: {
    api: {
      "PATCH /api/companies/{companyId}/issues": ({ world, body }) =>
        world.tasks
          .filter(({ id }) => body.issueIds.includes(id))
          .map((task) => Object.assign(task, { status: body.status })),
    },
  },
  play: async ({ canvas, userEvent }) => {
    const toDo = within(await canvas.findByRole("region", { name: "To do" }));
    await userEvent.keyboard("{ArrowDown}{Shift>}{ArrowRight}{/Shift}");
    await waitFor(() => expect(toDo.getByRole("link", { name: /Translate the site/ })).toHaveFocus());
  },
};
