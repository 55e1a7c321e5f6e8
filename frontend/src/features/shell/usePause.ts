import { useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import { pauseQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";

/** The switch that holds every agent of every company. */
export function usePause() {
  const paused = useQuery(pauseQuery).data?.paused ?? false;
  const change = useAction((next: boolean) => reply(api.PATCH("/api/instance", { body: { paused: next } })));
  return {
    paused,
    busy: change.busy,
    label: paused ? "Resume everything" : "Pause everything",
    toggle: () => change.run(!paused),
  };
}
