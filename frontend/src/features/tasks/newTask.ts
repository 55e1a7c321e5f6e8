import { useQueryClient } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { createContext, use } from "react";
import { projectsQuery } from "@/api/queries";
import { useCompany } from "@/features/company/context";

/** What a new task starts with. */
export interface TaskPreset {
  parent?: { id: string; identifier: string };
  assigneeAgentId?: string | null;
  projectId?: string | null;
}

export const NewTaskContext = createContext<(preset?: TaskPreset) => void>(() => {});

/** Returns a function that gives the preset of the screen: on a project's page, a new task belongs to that project. */
export function usePresetHere(): () => TaskPreset {
  const client = useQueryClient();
  const company = useCompany();
  const shownId = useParams({ strict: false, select: ({ projectId }) => projectId });
  return () => {
    const projects = client.getQueryData(projectsQuery(company.id).queryKey);
    return { projectId: projects?.find(({ id, archivedAt }) => id === shownId && !archivedAt)?.id };
  };
}

/** Returns a function that opens the new-task dialog. */
export function useNewTask() {
  return use(NewTaskContext);
}
