import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "./client";
import type { operations } from "./schema";
import type { Task } from "./types";

export type Label = Task["labels"][number];

type ListQuery = NonNullable<operations["listIssues"]["parameters"]["query"]>;
export type TaskFilter = Pick<ListQuery, "assigneeAgentId" | "projectId" | "goalId">;
type SearchScope = NonNullable<operations["search"]["parameters"]["query"]>["scope"];

export const MOST_OPEN = 500;
const CLOSED_PAGE = 100;
const RECENT_FIRST = { sortField: "updated", sortDir: "desc" } as const;

function list(companyId: string, query: ListQuery) {
  return reply(api.GET("/api/companies/{companyId}/issues", { params: { path: { companyId }, query } }));
}

export function search(companyId: string, q: string, scope: SearchScope, limit: number) {
  return reply(
    api.GET("/api/companies/{companyId}/search", { params: { path: { companyId }, query: { q, scope, limit } } }),
  );
}

export function latestTasks(companyId: string) {
  return list(companyId, { ...RECENT_FIRST, limit: 8 });
}

/** The most urgent tasks that are neither done nor cancelled. */
export const openTasksQuery = (companyId: string, filter: TaskFilter = {}) =>
  queryOptions({
    queryKey: ["tasks", companyId, "open", filter],
    queryFn: () =>
      list(companyId, {
        status: ["backlog", "todo", "in_progress", "in_review", "blocked"],
        limit: MOST_OPEN,
        ...filter,
      }),
    placeholderData: keepPreviousData,
  });

/** Closed tasks pile up without end, so they load a page at a time, latest first. */
export const closedTasksQuery = (companyId: string, filter: TaskFilter) =>
  infiniteQueryOptions({
    queryKey: ["tasks", companyId, "closed", filter],
    initialPageParam: 0,
    queryFn: ({ pageParam: offset }) =>
      list(companyId, { ...filter, ...RECENT_FIRST, status: ["done", "cancelled"], limit: CLOSED_PAGE, offset }),
    getNextPageParam: (page, _pages, offset) => (page.length === CLOSED_PAGE ? offset + CLOSED_PAGE : undefined),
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
