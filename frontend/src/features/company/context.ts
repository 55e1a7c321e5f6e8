import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { agentsQuery } from "@/api/queries";
import type { Agent, Company } from "@/api/types";

export const CompanyContext = createContext<Company | null>(null);

/** The company named in the address. */
export function useCompany(): Company {
  const company = use(CompanyContext);
  if (!company) throw new Error("This screen needs a company.");
  return company;
}

/** The route parameter that every link within the company needs. */
export function usePrefix(): { prefix: string } {
  return { prefix: useCompany().issuePrefix };
}

export function useAgents() {
  return useQuery(agentsQuery(useCompany().id));
}

export function useAgent(id: string | null | undefined): Agent | undefined {
  return useAgents().data?.find((agent) => agent.id === id);
}

export function useAgentName(id: string | null | undefined): string {
  const { isSuccess } = useAgents();
  return useAgent(id)?.name ?? (id && isSuccess ? "A deleted agent" : "An agent");
}

/** The agents that can be given work. */
export function useStaff(): Agent[] {
  return useAgents().data?.filter(({ status }) => status !== "terminated" && status !== "pending_approval") ?? [];
}
