import { agent, crowded, empty, expect, failing, idOf, loading, type Meta, type StoryObj, type World } from "@/gallery";

/** A hundred agents, each of whom reports to the one that `managerOf` numbers. */
function hundred(managerOf: (number: number) => number): World {
  const agents = Array.from({ length: 100 }, (_, index) =>
    agent({
      name: `Agent ${index + 1}`,
      role: index === 0 ? "ceo" : "engineer",
      status: index % 7 === 3 ? "running" : "idle",
      reportsTo: index === 0 ? null : idOf(`agent Agent ${managerOf(index + 1)}`),
    }),
  );
  return { ...empty, agents };
}

const wide = hundred(() => 1);
const deep = hundred((number) => number - 1);

export default { title: "Agents/Org chart", parameters: { address: "/ACME/org" } } satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowded } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: "phone" } };

export const Wide: StoryObj = { parameters: { world: wide } };

export const Deep: StoryObj = { parameters: { world: deep, viewport: "phone" } };

export const Search: StoryObj = {
  parameters: { world: hundred((number) => Math.ceil((number - 1) / 4)) },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByRole("textbox", { name: "Find an agent" }), "87{Enter}");
    expect(canvas.getByText("1 of 100")).toBeVisible();
    expect(canvas.getByRole("treeitem", { name: /Agent 87/ })).toHaveFocus();
  },
};
