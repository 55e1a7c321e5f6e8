import { QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createQueryClient } from "./cache";
import { setTransport } from "./client";
import { createListener } from "./live";
import { transcriptQuery } from "./runOutput";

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

test("a transcript asks only for what is new, and holds only its end", async () => {
  let printed = 1;
  const askedAfter: number[] = [];
  setTransport(async ({ url }) => {
    const after = Number(new URL(url).searchParams.get("afterSeq"));
    askedAfter.push(after);
    const first = Math.max(after, printed - 1000) + 1;
    return Response.json(Array.from({ length: printed - first + 1 }, (_, at) => ({ seq: first + at, kind: "output" })));
  });
  const client = createQueryClient();
  const observer = new QueryObserver(client, transcriptQuery("run"));
  observer.subscribe(() => {});
  const listen = createListener(client);
  const held = () => observer.getCurrentResult().data?.map(({ seq }) => seq) ?? [];
  await vi.waitFor(() => expect(held()).toEqual([1]));

  for (const [last, first] of [
    [900, 1],
    [1800, 1],
    [2700, 701],
    [50_000, 49_001],
  ] as const) {
    printed = last;
    listen({ type: "heartbeat.run.output", payload: { runId: "run" } });
    await vi.waitFor(() => expect([held()[0], held().at(-1), held().length]).toEqual([first, last, last - first + 1]));
  }
  expect(askedAfter).toEqual([0, 1, 900, 1800, 2700]);
});
