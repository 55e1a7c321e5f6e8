import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "./client";
import type { operations } from "./schema";
import type { Task } from "./types";

export type Label = Task["labels"][number];

type ListQuery = NonNullable<operations["listIssues"]["parameters"]["query"]>;
type SearchScope = NonNullable<operations["search"]["parameters"]["query"]>["scope"];

function list(companyId: string, query: ListQuery) {
  return reply(api.GET("/api/companies/{companyId}/issues", { params: { path: { companyId }, query } }));
}

export function search(companyId: string, q: string, scope: SearchScope, limit: number) {
  return reply(
    api.GET("/api/companies/{companyId}/search", { params: { path: { companyId }, query: { q, scope, limit } } }),
  );
}

export function latestTasks(companyId: string) {
  return list(companyId, { sortField: "updated", sortDir: "desc", limit: 8 });
}

/** The 500 most urgent tasks that are neither done nor cancelled. */
export const openTasksQuery = (companyId: string, filter: ListQuery = {}) =>
  queryOptions({
    queryKey: ["tasks", companyId, "open", filter],
    queryFn: () =>
      list(companyId, { status: ["backlog", "todo", "in_progress", "in_review", "blocked"], limit: 500, ...filter }),
    placeholderData: keepPreviousData,
  });

/** The few tasks that match `text` best, or the latest ones, for pickers. */
export const taskSearchQuery = (companyId: string, text: string) =>
  queryOptions({
    queryKey: ["tasks", companyId, "search", text],
    queryFn: async (): Promise<Pick<Task, "id" | "identifier" | "title" | "status">[]> =>
      text
        ? (await search(companyId, text, "issues", 8)).results.flatMap(({ issue }) => issue ?? [])
        : latestTasks(companyId),
    placeholderData: keepPreviousData,
  });

export const labelsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["labels", companyId],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/labels", inCompany(companyId))),
  });

/** `reference` is a task's id or its identifier. */
export const taskQuery = (reference: string) =>
  queryOptions({
    queryKey: ["tasks", reference],
    queryFn: () => reply(api.GET("/api/issues/{id}", byId(reference))),
  });

export const threadQuery = (reference: string) =>
  queryOptions({
    queryKey: ["tasks", reference, "thread"],
    queryFn: () => reply(api.GET("/api/issues/{id}/thread", byId(reference))),
  });
