import { api, byId, reply } from "@/api/client";
import type { TaskChange } from "@/api/types";
import { useAction } from "@/api/useAction";

export function useTaskChange(taskId: string, onDone?: () => void) {
  return useAction((body: TaskChange) => reply(api.PATCH("/api/issues/{id}", { ...byId(taskId), body })), { onDone });
}
