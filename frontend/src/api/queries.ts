import { queryOptions } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "./client";
import type { operations } from "./schema";
import type { ModelFilter } from "./types";

export const companiesQuery = queryOptions({
  queryKey: ["companies"],
  queryFn: () => reply(api.GET("/api/companies")),
});

export const instanceQuery = queryOptions({
  queryKey: ["instance"],
  queryFn: () => reply(api.GET("/api/instance")),
});

export const pauseQuery = queryOptions({
  queryKey: ["instance", "pause"],
  queryFn: () => reply(api.GET("/api/instance/pause")),
});

export const pricesQuery = queryOptions({
  queryKey: ["costs", "prices"],
  queryFn: () => reply(api.GET("/api/instance/prices")),
});

export const modelsQuery = (filter: ModelFilter = {}) =>
  queryOptions({
    queryKey: ["models", "catalogue", filter],
    queryFn: async () => (await reply(api.GET("/api/models", { params: { query: filter } }))).models,
  });

export const providersQuery = queryOptions({
  queryKey: ["models", "providers"],
  queryFn: () => reply(api.GET("/api/model-providers")),
});

export const organisationQuery = queryOptions({
  queryKey: ["organisation"],
  queryFn: () => reply(api.GET("/api/organisation")),
});

/** The answer comes from the organisation's server, so it is asked for once each time that it is shown. */
export const organisationChoicesQuery = queryOptions({
  queryKey: ["sign-in", "organisations"],
  queryFn: () => reply(api.GET("/api/organisation/choices")),
  gcTime: 0,
});

export const agentsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["agents", companyId],
    // Those who have left still have their names on comments and runs.
    queryFn: () =>
      reply(
        api.GET("/api/companies/{companyId}/agents", {
          params: { path: { companyId }, query: { includeTerminated: true } },
        }),
      ),
  });

export const projectsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["projects", companyId],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/projects", inCompany(companyId))),
  });

/** The company's accounts, removed ones too, and those of other companies that it could use. */
export const accountListQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["accounts", companyId],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/ai-connections", inCompany(companyId))),
  });

export const accountsQuery = (companyId: string) =>
  queryOptions({
    ...accountListQuery(companyId),
    select: ({ connections }) => connections.filter((account) => account.status !== "revoked"),
  });

export const approvalsQuery = (companyId: string, query: operations["listApprovals"]["parameters"]["query"]) =>
  queryOptions({
    queryKey: ["approvals", companyId, query],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/approvals", { params: { path: { companyId }, query } })),
  });

export const undecidedApprovalsQuery = (companyId: string) =>
  approvalsQuery(companyId, { status: ["pending", "revision_requested"] });

export const spendByAgentQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["costs", companyId, "by-agent"],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/costs/by-agent", inCompany(companyId))),
  });

export const agentRunsQuery = (companyId: string, agentId: string, limit: number) =>
  queryOptions({
    queryKey: ["runs", "of-agent", agentId, limit],
    queryFn: () =>
      reply(
        api.GET("/api/companies/{companyId}/heartbeat-runs", {
          params: { path: { companyId }, query: { agentId, limit } },
        }),
      ),
  });

export const runQuery = (id: string) =>
  queryOptions({
    queryKey: ["runs", id],
    queryFn: () => reply(api.GET("/api/heartbeat-runs/{id}", byId(id))),
  });
