import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import type { components } from "@/api/schema";

export type Routine = components["schemas"]["Routine"];
export type Trigger = Routine["triggers"][number];
export type Firing = NonNullable<Routine["lastRun"]>;
export type Blank = Routine["variables"][number];

export const routinesQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["routines", companyId],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/routines", inCompany(companyId))),
  });

export const historyQuery = (id: string, limit: number) =>
  queryOptions({
    queryKey: ["routines", id, "history", limit],
    queryFn: () => reply(api.GET("/api/routines/{id}/runs", { params: { path: { id }, query: { limit } } })),
    placeholderData: keepPreviousData,
  });

export const previewQuery = (cronExpression: string, timezone: string) =>
  queryOptions({
    queryKey: ["routines", "preview", cronExpression, timezone],
    queryFn: async () => ({
      ...(await reply(api.GET("/api/schedule-preview", { params: { query: { cronExpression, timezone } } }))),
      timezone,
    }),
    placeholderData: keepPreviousData,
    // The next firings move on with the clock.
    gcTime: 0,
  });
