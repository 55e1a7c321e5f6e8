import { expect, failing, idOf, loading, type Meta, type StoryObj, TEXT } from "@/gallery";
import { goal, goals, launch } from "./goals.fixtures";

const LIST = "GET /api/companies/{companyId}/goals";
const chain = Object.values(TEXT).map((title, index, all) =>
  goal(title, { parentId: index > 0 ? idOf(`goal ${all[index - 1]}`) : null }),
);

export default { title: "Projects/Goals", parameters: { address: "/ACME/goals" } } satisfies Meta;

export const Typical: StoryObj = { parameters: { api: { [LIST]: goals } } };

export const Empty: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = { parameters: { api: { [LIST]: chain }, viewport: "phone" } };

export const EditingOne: StoryObj = {
  parameters: { address: `/ACME/goals/${launch.id}`, api: { [LIST]: goals } },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(await screen.findByRole("button", { name: "Edit" }));
    expect(screen.getByLabelText("Part of")).not.toHaveTextContent("Translate the checkout");
  },
};
