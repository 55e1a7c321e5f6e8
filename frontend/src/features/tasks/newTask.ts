import { createContext, use } from "react";

/** What a new task starts with. */
export interface TaskPreset {
  parent?: { id: string; identifier: string };
  assigneeAgentId?: string | null;
  projectId?: string | null;
}

export const NewTaskContext = createContext<(preset?: TaskPreset) => void>(() => {});

/** Returns a function that opens the new-task dialog. */
export function useNewTask() {
  return use(NewTaskContext);
}
