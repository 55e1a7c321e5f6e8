import { expect, test } from "vitest";
import { spellOut } from "./request";

test("ordinary text, in any script, is left whole", () => {
  const text = "echo 'café 港 مرحبا 🧷'\n\tls";
  expect(spellOut(text)).toEqual([text]);
});

test.each([
  ["\u202e", "U+202E"],
  ["\u2066", "U+2066"],
  ["\u200b", "U+200B"],
  ["\u00a0", "U+00A0"],
  ["\u3164", "U+3164"],
  ["\u2028", "U+2028"],
  ["\r", "U+000D"],
  ["\u001b", "U+001B"],
  ["\u{e0041}", "U+E0041"],
])("%j is spelled out as %s", (character, name) => {
  expect(spellOut(`a${character}b`)).toEqual(["a", name, "b"]);
});
