import { api, byId, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";

/** Pauses an agent, or resumes it if the user paused it. A budget's pause ends with the budget. */
export function useAgentSwitch({ id, status, pauseReason }: Agent) {
  const verb = status === "paused" && pauseReason !== "budget" ? "resume" : "pause";
  const { run, busy } = useAction(() => reply(api.POST(`/api/agents/{id}/${verb}`, byId(id))));
  return { toggle: () => run(), busy };
}
