import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import type { components } from "@/api/schema";
import { useCompany } from "@/features/company/context";

type Schemas = components["schemas"];

export type Overview = Schemas["BudgetOverview"];
export type Policy = Overview["policies"][number];
export type PolicyChange = Schemas["PolicyChange"];
export type CostReport = Schemas["CostReport"];
export type CostLine = CostReport["total"];

/** A company, an agent or a project. */
export type Scope = Pick<Policy, "scopeType" | "scopeId">;

const budgetsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["costs", companyId, "budgets"],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/budgets/overview", inCompany(companyId))),
  });

export function useBudgets() {
  return useQuery(budgetsQuery(useCompany().id));
}

export function setBudget(companyId: string, body: PolicyChange) {
  return reply(api.POST("/api/companies/{companyId}/budgets/policies", { ...inCompany(companyId), body }));
}

/** Changes the amount of a budget, and nothing else about it. Zero removes it. */
export function setAmount({ companyId, scopeType, scopeId, metric, windowKind }: Policy, amount: number) {
  return setBudget(companyId, { scopeType, scopeId, metric, windowKind, amount });
}

export function dismissIncident(companyId: string, id: string) {
  return reply(
    api.POST("/api/companies/{companyId}/budget-incidents/{id}/resolve", {
      params: { path: { companyId, id } },
      body: { action: "keep_paused" },
    }),
  );
}

export function findPolicy(overview: Overview | undefined, wanted: Pick<Policy, "scopeId" | "metric" | "windowKind">) {
  return overview?.policies.find(
    ({ scopeId, metric, windowKind }) =>
      scopeId === wanted.scopeId && metric === wanted.metric && windowKind === wanted.windowKind,
  );
}

/** The budgets that apply to an agent's work, in a project if one is given. */
export function budgetsOn(overview: Overview, agentId: string, projectId?: string | null): Policy[] {
  const onSubscription = overview.subscriptionAgentIds.includes(agentId);
  return overview.policies.filter(
    ({ scopeId, metric }) =>
      [overview.companyId, agentId, projectId].includes(scopeId) && (metric !== "billed_cents") === onSubscription,
  );
}
