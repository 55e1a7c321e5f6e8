import { expect, test } from "vitest";
import { byId, entriesOf } from "./entries";

const read = (source: string) => entriesOf("./Card.stories.tsx", source);

test("ids and names are Storybook's", () => {
  const entries = read(`
    export default { title: "Connections/In-task connections" } satisfies Meta;
    export const AiRepairCancel: StoryObj = { name: "Repair, cancelled" };
    export const NewAPIKey2 = {};
    export const snake_case = {};`);
  expect(entries.map(({ id, name }) => [id, name])).toEqual([
    ["connections-in-task-connections--ai-repair-cancel", "Repair, cancelled"],
    ["connections-in-task-connections--new-api-key-2", "New API Key 2"],
    ["connections-in-task-connections--snake-case", "Snake Case"],
  ]);
});

test("viewports and play functions are found through constants and spreads", () => {
  const entries = read(`
    const meta = { title: "Card", tags: ["card"], parameters: { viewport: { width: 600, height: 400 } } };
    export default meta;
    const narrow = { viewport: "phone" } as const;
    export const Plain = { play() {} };
    export const Narrow = { ...Plain, parameters: { ...narrow } };`);
  expect(entries.map(({ viewport, tags }) => [viewport.width, tags])).toEqual([
    [600, ["card", "play-fn"]],
    [375, ["card", "play-fn"]],
  ]);
});

test.each([
  ["export default { title: titleOf(Card) };", "needs a literal title"],
  ['export default { title: "Card" }; export const A = { parameters: { viewport: "watch" } };', "a viewport is phone"],
  ["export default {", "./Card.stories.tsx: "],
  ['export default { title: "Card" }; export const NoKey = {}, no_key = {};', "both have the story card--no-key"],
])("%s is refused", (source, reason) => {
  expect(() => byId(read(source))).toThrow(reason);
});
