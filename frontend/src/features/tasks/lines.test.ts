import { expect, test } from "vitest";
import { HEADING, toLines } from "./lines";

const lines = toLines(
  [
    { status: "blocked", count: 2 },
    { status: "todo", count: 0 },
    { status: "done", count: 100_000 },
  ],
  true,
);

test("lines and spots name one another, and a folded group keeps only its heading", () => {
  expect(lines.length).toBe(100_005);
  expect(lines.spotAt(3)).toEqual({ status: "todo", index: HEADING });
  for (const line of [0, 1, 2, 3, 4, 5, 100_004]) expect(lines.lineOf(lines.spotAt(line))).toBe(line);
  expect(lines.spotAt(100_005)).toBeUndefined();
});

test("a spot past the end of a group that shrank is its last line", () => {
  expect(lines.lineOf({ status: "blocked", index: 9 })).toBe(2);
  expect(lines.lineOf({ status: "backlog", index: 0 })).toBe(-1);
});

test("a range leaves out headings, whichever way it runs", () => {
  expect(lines.between(6, 2)).toEqual([
    { status: "blocked", offset: 1, limit: 1 },
    { status: "done", offset: 0, limit: 2 },
  ]);
});
