import { api, byId, isRecord, reply } from "@/api/client";
import type { Agent } from "@/api/types";

export function variablesOf({ adapterConfig }: Agent): Record<string, unknown> {
  return isRecord(adapterConfig.env) ? adapterConfig.env : {};
}

/** Sets one variable, or removes it. The others go back hidden, as they came, and the server keeps their values. */
export async function setVariable(agent: Agent, name: string, value: object | undefined): Promise<void> {
  const body = { adapterConfig: { env: { ...variablesOf(agent), [name]: value } } };
  await reply(api.PATCH("/api/agents/{id}", { ...byId(agent.id), body }));
}
