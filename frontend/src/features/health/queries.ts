import { queryOptions } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import type { components } from "@/api/schema";

export type Report = components["schemas"]["DoctorReport"];
export type Check = Report["checks"][number];
export type Usage = components["schemas"]["StorageUsage"];

// Both are costly, so no live event repeats them: they load each time that the tab is opened.

export const reportQuery = queryOptions({
  queryKey: ["health", "report"],
  queryFn: ({ signal }) => reply(api.GET("/api/instance/doctor", { signal })),
  gcTime: 0,
});

export const usageQuery = queryOptions({
  queryKey: ["health", "storage"],
  queryFn: ({ signal }) => reply(api.GET("/api/instance/storage", { signal })),
  gcTime: 0,
});
