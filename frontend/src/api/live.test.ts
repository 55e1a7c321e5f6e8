import { QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createQueryClient } from "./cache";
import { setTransport } from "./client";
import { createListener } from "./live";
import { transcriptQuery } from "./runOutput";
import type { TranscriptEntry } from "./types";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const settle = () => vi.advanceTimersByTimeAsync(1000);

function watchTasks(queryFn: () => Promise<string>) {
  const client = createQueryClient();
  const observer = new QueryObserver(client, { queryKey: ["tasks"], queryFn });
  observer.subscribe(() => {});
  return { listen: createListener(client), shown: () => observer.getCurrentResult().data };
}

test("a burst of events causes one request, and an unrelated event none", async () => {
  const load = vi.fn(async () => "tasks");
  const { listen } = watchTasks(load);
  await settle();
  listen({ type: "agent.status", payload: {} });
  await settle();
  expect(load).toHaveBeenCalledTimes(1);
  for (let count = 0; count < 50; count++) listen({ type: "issue.wait", payload: {} });
  await settle();
  expect(load).toHaveBeenCalledTimes(2);
});

test("a change during the first load is not lost", async () => {
  const slowAndOld = new Promise<string>((resolve) => setTimeout(resolve, 500, "before"));
  const { listen, shown } = watchTasks(vi.fn(async () => "after").mockReturnValueOnce(slowAndOld));
  listen({ type: "activity.logged", payload: { entityType: "issue" } });
  await settle();
  expect(shown()).toBe("after");
});

test("a transcript grows from events, and asks only for what it missed", async () => {
  const entry = (seq: number): TranscriptEntry => ({
    seq,
    at: "2026-01-01T00:00:00.000Z",
    kind: "text",
    text: "Hello",
  });
  let stored = [entry(1)];
  const askedAfter: number[] = [];
  setTransport(async ({ url }) => {
    const after = Number(new URL(url).searchParams.get("afterSeq"));
    askedAfter.push(after);
    return Response.json(stored.filter(({ seq }) => seq > after));
  });
  const client = createQueryClient();
  const observer = new QueryObserver(client, transcriptQuery("run"));
  observer.subscribe(() => {});
  const listen = createListener(client);
  const announce = (seq: number) =>
    listen({ type: "heartbeat.run.transcript", payload: { runId: "run", entry: entry(seq) } });
  const held = () => observer.getCurrentResult().data?.map(({ seq }) => seq);
  await vi.waitFor(() => expect(held()).toEqual([1]));

  stored = [1, 2, 3, 4].map(entry);
  for (const seq of [2, 2, 4]) announce(seq);
  await vi.waitFor(() => expect(held()).toEqual([1, 2, 3, 4]));
  expect(askedAfter).toEqual([0, 2]);
});
