import { expect, test } from "vitest";
import { model } from "@/gallery/fixtures/models";
import { groupsOf, PAGE, settingLeft } from "./choices";
import { namesOf, type Shelf } from "./naming";

const acme = { provider: "lpr_01", providerName: "Acme AI" };
const CONNECT = "Connect an OpenAI account first.";
const any: Shelf = {
  qualified: true,
  models: [
    ...["gpt-5", "gpt-6"].map((id) => model({ provider: "openai", id, reason: CONNECT })),
    model({ ...acme, id: "draws", reason: "It cannot call tools." }),
    model({ ...acme, id: "large-2", name: "Acme Large 2" }),
    model({ ...acme, id: "large", name: "Acme Large" }),
    model({ provider: "ollama", providerName: "Ollama", id: "maker/small", free: true }),
  ],
};
const claude: Shelf = { qualified: false, models: [model({ provider: "anthropic", id: "claude-sonnet-5" })] };

const settings = (shelf: Shelf, text: string) =>
  groupsOf(shelf, { text, value: "" }).flatMap(({ choices }) =>
    choices.map((each) => "setting" in each && each.setting),
  );

test("what can be chosen comes first, and a reason that a whole group shares is given once", () => {
  expect(groupsOf(any, { text: "", value: "" })).toMatchObject([
    { title: "Acme AI", reason: undefined, choices: [{}, {}, { reason: "It cannot call tools." }] },
    { title: "Ollama" },
    { title: "OpenAI", reason: CONNECT, choices: [{ reason: undefined }, { reason: undefined }] },
  ]);
});

test.each([
  ["LARGE  acme", ["lpr_01/large-2", "lpr_01/large"]],
  ["large", ["lpr_01/large", "lpr_01/large-2"]],
  ["free", ["ollama/maker/small"]],
  ["openai/gpt-5", ["openai/gpt-5"]],
  ["openai/gpt-7", ["openai/gpt-7"]],
  ["huge", ["lpr_01/huge", "ollama/huge"]],
  ["no such (thing", []],
])("OpenCode's list for %j", (text, wanted) => {
  expect(settings(any, text)).toEqual(wanted);
});

test("a program with a default offers it, and takes any id", () => {
  expect(settings(claude, "")).toEqual(["", "claude-sonnet-5"]);
  expect(settings(claude, "sonnet")).toEqual(["claude-sonnet-5", "sonnet"]);
});

test("a long list is drawn a page at a time, with the chosen model among it", () => {
  const models = Array.from({ length: 2000 }, (_, place) => model({ provider: "openrouter", id: `m${place}` }));
  const drawn = (pages: number) =>
    groupsOf(
      { models, qualified: true },
      { text: "", value: "openrouter/m1999", pages: new Map([["openrouter", pages]]) },
    )[0]?.choices;
  expect(drawn(0)?.slice(PAGE)).toMatchObject([{ setting: "openrouter/m1999" }, { hidden: 1999 - PAGE }]);
  expect(drawn(1)).toHaveLength(2 * PAGE + 2);
});

test.each([
  [any, " acme large ", "lpr_01/large"],
  [any, "larg", undefined],
  [any, "huge", undefined],
  [any, "openai/gpt-5", undefined],
  [any, "openai/gpt-7", "openai/gpt-7"],
  [any, "", undefined],
  [claude, "", ""],
  [claude, "claude-next", "claude-next"],
])("text left in the field is taken only when it leaves no doubt (%#)", (shelf, text, wanted) => {
  expect(settingLeft(shelf, text)).toBe(wanted);
});

test("a managed provider is never called by its id", () => {
  expect(namesOf(any, "lpr_01/large")).toEqual({ name: "Acme Large", provider: "Acme AI" });
  expect(namesOf(any, "lpr_01/maker/gone")).toEqual({ name: "maker/gone", provider: "Acme AI" });
  expect(namesOf(any, "lpr_02/large")).toEqual({ name: "large", provider: "Your organisation" });
});
