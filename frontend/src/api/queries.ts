import { queryOptions } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "./client";

export const companiesQuery = queryOptions({
  queryKey: ["companies"],
  queryFn: () => reply(api.GET("/api/companies")),
});

export const instanceQuery = queryOptions({
  queryKey: ["instance"],
  queryFn: () => reply(api.GET("/api/instance")),
});

export const pricesQuery = queryOptions({
  queryKey: ["costs", "prices"],
  queryFn: () => reply(api.GET("/api/instance/prices")),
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

export const accountsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["accounts", companyId],
    queryFn: async () => {
      const { connections } = await reply(api.GET("/api/companies/{companyId}/ai-connections", inCompany(companyId)));
      return connections.filter((account) => account.status !== "revoked");
    },
  });

export const pendingApprovalsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["approvals", companyId],
    queryFn: () =>
      reply(
        api.GET("/api/companies/{companyId}/approvals", {
          params: { path: { companyId }, query: { status: "pending" } },
        }),
      ),
  });

export const spendByAgentQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["costs", companyId, "by-agent"],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/costs/by-agent", inCompany(companyId))),
  });

export const activityQuery = (companyId: string, limit: number) =>
  queryOptions({
    queryKey: ["activity", companyId, limit],
    queryFn: () =>
      reply(api.GET("/api/companies/{companyId}/activity", { params: { path: { companyId }, query: { limit } } })),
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
