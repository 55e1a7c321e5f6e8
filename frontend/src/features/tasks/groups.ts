import { keepPreviousData, type QueryClient, queryOptions } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import type { components, operations } from "@/api/schema";
import type { TaskStatus } from "@/api/types";
import type { TaskView } from "./address";
import { PRIORITIES, STATUSES } from "./vocabulary";

export const PAGE_SIZE = 50;

/** The assignees that are not agents, as the address names them. */
export const ME = "me";
export const NOBODY = "none";

export type Group = components["schemas"]["IssueGroup"];
type PageQuery = NonNullable<operations["getIssueGroupPage"]["parameters"]["query"]>;
export type Criteria = Omit<PageQuery, "limit" | "after" | "offset" | "locate">;

/** Which tasks a screen shows. */
export interface Source {
  companyId: string;
  criteria: Criteria;
}

/** The values of `known` that a list in the address names. */
function among<T extends string>(known: T[], list: string | undefined): T[] {
  return known.filter((value) => list?.split(",").includes(value));
}

export function criteriaOf({ q, status, priority, assignee, project, label }: TaskView): Criteria {
  const some = <T>(values: T[]) => (values.length > 0 ? values : undefined);
  return {
    q: q?.trim() || undefined,
    status: some(among(STATUSES, status)),
    priority: some(among(PRIORITIES, priority)),
    assigneeAgentId: assignee === ME || assignee === NOBODY ? undefined : assignee,
    assigneeUserId: assignee === ME ? "local-board" : undefined,
    unassigned: assignee === NOBODY || undefined,
    projectId: project,
    labelId: label,
  };
}

/** Every status's count and first page, from one moment. The source is kept with them, since they outlast it briefly. */
export const groupsQuery = (source: Source) =>
  queryOptions({
    queryKey: ["tasks", "groups", source],
    queryFn: async () => {
      const params = { path: { companyId: source.companyId }, query: { ...source.criteria, limit: PAGE_SIZE } };
      return { source, groups: await reply(api.GET("/api/companies/{companyId}/issue-groups", { params })) };
    },
    placeholderData: keepPreviousData,
  });

export function readGroup({ companyId, criteria }: Source, group: TaskStatus, query: PageQuery) {
  const params = { path: { companyId, group }, query: { ...criteria, ...query } };
  return reply(api.GET("/api/companies/{companyId}/issue-groups/{group}", { params }));
}

const pageKey = (source: Source, status: TaskStatus, page: number) => ["tasks", "page", source, status, page] as const;

/** Where a page ends, if it is loaded and nothing has changed since. */
function endOf(client: QueryClient, source: Source, status: TaskStatus, page: number) {
  if (page > 0) {
    const state = client.getQueryState<Pick<Group, "next">>(pageKey(source, status, page));
    return state?.isInvalidated ? undefined : state?.data?.next;
  }
  const state = client.getQueryState(groupsQuery(source).queryKey);
  return state?.isInvalidated ? undefined : state?.data?.groups.find((group) => group.status === status)?.next;
}

/** A page past the first. Scrolling continues from the page before; a jump has only its distance to go by. */
export const pageQuery = (source: Source, status: TaskStatus, page: number) =>
  queryOptions({
    queryKey: pageKey(source, status, page),
    queryFn: ({ client }) => {
      const after = endOf(client, source, status, page - 1);
      return readGroup(source, status, { limit: PAGE_SIZE, ...(after ? { after } : { offset: page * PAGE_SIZE }) });
    },
    gcTime: 30_000,
  });
