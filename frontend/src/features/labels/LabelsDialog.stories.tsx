import { empty, expect, failing, loading, type Meta, refusal, type StoryObj } from "@/gallery";
import { LabelsDialog } from "./LabelsDialog";
import { crowdedWithLabels, withLabels } from "./labels.fixtures";

export default {
  title: "Tasks/Labels",
  parameters: { world: withLabels, viewport: { width: 640, height: 560 } },
  render: () => <LabelsDialog onClose={() => {}} />,
} satisfies Meta;

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowdedWithLabels, viewport: "phone" } };

export const NameTaken: StoryObj = {
  parameters: {
    api: { "POST /api/companies/{companyId}/labels": refusal(409, 'There is already a label called "Design".') },
  },
  play: async ({ screen, userEvent }) => {
    await userEvent.type(screen.getByRole("textbox", { name: "New label" }), "design{Enter}");
    expect(await screen.findByRole("alert")).toHaveTextContent("already a label");
  },
};
