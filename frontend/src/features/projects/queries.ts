import { queryOptions } from "@tanstack/react-query";
import { api, byId, reply } from "@/api/client";

export const inspectFolder = (path: string) => reply(api.GET("/api/instance/folder", { params: { query: { path } } }));

/** Folders change without an event, so each look is a fresh one. */
export const folderQuery = (path: string) =>
  queryOptions({
    queryKey: ["disk", "folder", path],
    queryFn: () => inspectFolder(path),
    gcTime: 0,
    refetchOnWindowFocus: "always",
  });

export const unmergedQuery = (projectId: string) =>
  queryOptions({
    queryKey: ["disk", "unmerged", projectId],
    queryFn: () => reply(api.GET("/api/projects/{id}/unmerged", byId(projectId))),
    gcTime: 0,
  });

/** The same as of each task's last run, which costs no call to git. */
export const lastUnmergedQuery = (projectId: string) =>
  queryOptions({
    queryKey: ["tasks", "unmerged", projectId],
    queryFn: () =>
      reply(api.GET("/api/projects/{id}/unmerged", { params: { path: { id: projectId }, query: { recorded: true } } })),
  });
