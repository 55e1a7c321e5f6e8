import { api, byId, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";

/** Pauses an agent, or resumes it if it is paused. */
export function useAgentSwitch({ id, status }: Agent) {
  const verb = status === "paused" ? "resume" : "pause";
  const { run, busy } = useAction(() => reply(api.POST(`/api/agents/{id}/${verb}`, byId(id))));
  return { toggle: () => run(), busy };
}
