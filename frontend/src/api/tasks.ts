import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, byId, reply } from "./client";
import type { Task, TaskStatus } from "./types";

const OPEN_PAGE = 1000;
const CLOSED_PAGE = 100;
const RECENT_FIRST = { sortField: "updated", sortDir: "desc" } as const;

export interface TaskFilter {
  q?: string;
  assigneeAgentId?: string;
  projectId?: string;
  goalId?: string;
}

function list(companyId: string, query: TaskFilter & { status?: TaskStatus[]; limit: number; offset?: number }) {
  return reply(api.GET("/api/companies/{companyId}/issues", { params: { path: { companyId }, query } }));
}

/** Every task that is neither done nor cancelled, most urgent first. */
export const openTasksQuery = (companyId: string, filter: TaskFilter = {}) =>
  queryOptions({
    queryKey: ["tasks", companyId, "open", filter],
    queryFn: async () => {
      const status: TaskStatus[] = ["backlog", "todo", "in_progress", "in_review", "blocked"];
      const tasks: Task[] = [];
      for (;;) {
        const page = await list(companyId, { ...filter, status, limit: OPEN_PAGE, offset: tasks.length });
        tasks.push(...page);
        if (page.length < OPEN_PAGE) return tasks;
      }
    },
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

/** The few latest tasks that match `text`, for pickers. */
export const taskSearchQuery = (companyId: string, text: string) =>
  queryOptions({
    queryKey: ["tasks", companyId, "search", text],
    queryFn: () => list(companyId, { ...RECENT_FIRST, q: text || undefined, limit: 8 }),
    placeholderData: keepPreviousData,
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
