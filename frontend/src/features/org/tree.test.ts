import { expect, test } from "vitest";
import { linesOf } from "./tree";

const member = (name: string, reportsTo: string | null, title: string | null = null) => ({
  id: name,
  name,
  reportsTo,
  title,
});
const agents = [
  member("Zoë", "Ida", "Cartographer"),
  member("Noor", null),
  member("Ida", "Noor"),
  member("美咲", "Noor"),
  member("Omar", "someone who left"),
];
const outline = (collapsed: string[], search = "") =>
  linesOf(agents, new Set(collapsed), search).map(({ agent, level }) => `${level} ${agent.name}`);

test("reports follow their manager, and an agent whose manager is gone is not lost", () => {
  expect(outline([])).toEqual(["1 Noor", "2 Ida", "3 Zoë", "2 美咲", "1 Omar"]);
});

test("a folded team is hidden but still counted", () => {
  expect(outline(["Noor"])).toEqual(["1 Noor", "1 Omar"]);
  expect(linesOf(agents, new Set(["Noor"]), "")[0]).toMatchObject({ team: 3, expanded: false });
});

test.each(["zoe", " CARTO"])("searching for %j looks inside folded teams and keeps the managers", (search) => {
  expect(outline(["Noor", "Ida"], search)).toEqual(["1 Noor", "2 Ida", "3 Zoë"]);
});
