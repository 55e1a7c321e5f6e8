import { expect, test } from "vitest";
import type { ToolCall, TranscriptEntry } from "@/api/types";
import { logText } from "./logText";
import { toSteps } from "./steps";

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
