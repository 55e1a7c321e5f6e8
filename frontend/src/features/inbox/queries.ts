import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import type { components } from "@/api/schema";

export type Entry = components["schemas"]["InboxEntry"];

/** Every change that can add or remove an item puts the tasks out of date, so the inbox shares their topic. */
export const inboxQuery = (companyId: string, limit: number) =>
  infiniteQueryOptions({
    queryKey: ["tasks", companyId, "inbox", limit],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: after }) =>
      reply(api.GET("/api/companies/{companyId}/inbox", { params: { path: { companyId }, query: { after, limit } } })),
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => ({ total: pages[0]?.total ?? 0, entries: pages.flatMap(({ items }) => items) }),
  });
