import { expect, test } from "vitest";
import type { ToolCall, TranscriptEntry } from "@/api/types";
import { logText } from "./logText";
import { readPatch } from "./patch";
import { toSteps, withinFolder } from "./steps";

const at = "2026-01-01T00:00:00.000Z";
const call = (seq: number, id: string, state: ToolCall["state"]): TranscriptEntry => ({
  seq,
  at,
  kind: "tool",
  tool: { id, name: "Bash", title: "ls", state },
});

test("a tool call keeps its place and its key as its state changes", () => {
  const steps = toSteps([
    { seq: 1, at, kind: "session", text: "conversation-id" },
    call(2, "a", "running"),
    call(3, "b", "running"),
    { seq: 4, at, kind: "text", text: "Meanwhile" },
    { seq: 5, at, kind: "text", text: "\n" },
    call(6, "a", "failed"),
  ]);
  expect(steps.map(({ seq, text, tool }) => [seq, tool?.state ?? text])).toEqual([
    [2, "failed"],
    [3, "running"],
    [4, "Meanwhile"],
  ]);
});

test("the raw log shows what was printed, and holds back a line that was cut", () => {
  expect(logText('{"chunk":"one\\n"}\ndamaged\n{"chunk":"two"}\n{"chunk":"thr')).toBe("one\ndamaged\ntwo");
});

test("only paths inside the run's folder are shortened", () => {
  expect(withinFolder("/w/a.ts, /w2/b.ts, /w/src/c.ts", "/w")).toBe("a.ts, /w2/b.ts, src/c.ts");
  expect(withinFolder("rm -r /w/build", "/w")).toBe("rm -r /w/build");
});

test("a patch's lines get their numbers, whatever they start with", () => {
  const patch = "@@ -3,2 +3,2 @@\n same\r\n--- old\n+++ new\n\\ No newline at end of file\n@@ -20 +20,2 @@\n\n+@@ x\n";
  expect(readPatch(patch).map(({ kind, number, text }) => [kind, number, text])).toEqual([
    ["same", 3, "same"],
    ["removed", 4, "-- old"],
    ["added", 4, "++ new"],
    ["remark", undefined, "No newline at end of file"],
    ["remark", undefined, "⋯"],
    ["same", 20, ""],
    ["added", 21, "@@ x"],
  ]);
});
