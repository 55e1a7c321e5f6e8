import { expect, test } from "vitest";
import type { Task, TaskStatus } from "@/api/types";
import { toLines } from "./lines";

const task = (id: string, status: TaskStatus, updatedAt = "2026-01-01") => ({ id, status, updatedAt }) as Task;
const keys = (...input: Parameters<typeof toLines>) => toLines(...input).map(({ key }) => key);

test("what needs attention comes first, and a folded group keeps only its heading", () => {
  const tasks = [task("a", "todo"), task("b", "done"), task("c", "blocked"), task("d", "todo")];
  expect(keys(tasks, new Set(["done"]), true)).toEqual(["blocked", "c", "todo", "a", "d", "done", "more"]);
});

test("a task caught in both the open and the closed list shows once", () => {
  expect(keys([task("a", "todo", "2026-01-02"), task("a", "done")], new Set(), false)).toEqual(["todo", "a"]);
});
