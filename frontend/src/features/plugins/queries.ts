import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, byId, reply } from "@/api/client";
import type { components } from "@/api/schema";

type Schemas = components["schemas"];
export type Plugin = Schemas["Plugin"];
export type Preview = Schemas["PluginPreview"];
export type Origin = Schemas["PluginOrigin"];
export type Example = Schemas["PluginExample"];
export type Capability = Schemas["ManifestCapability"];
export type Config = Schemas["PluginConfig"];
export type Driver = Schemas["DriverDeclaration"];
export type Job = Schemas["PluginJob"];
export type JobRun = Schemas["PluginJobRun"];
export type LogLine = Schemas["LogLine"];

/** Those that are installed, or those that were removed with their data kept. */
export const pluginsQuery = (status?: "uninstalled") =>
  queryOptions({
    queryKey: ["plugins", "list", status ?? null],
    queryFn: () => reply(api.GET("/api/plugins", { params: { query: { status } } })),
  });

export const examplesQuery = queryOptions({
  queryKey: ["plugins", "examples"],
  queryFn: () => reply(api.GET("/api/plugins/examples")),
});

export const pluginQuery = (id: string) =>
  queryOptions({
    queryKey: ["plugins", id],
    queryFn: () => reply(api.GET("/api/plugins/{id}", byId(id))),
  });

export const configQuery = (id: string, companyId: string) =>
  queryOptions({
    queryKey: ["plugins", id, "config", companyId],
    queryFn: async (): Promise<Config | null> =>
      (await reply(api.GET("/api/plugins/{id}/config", { params: { path: { id }, query: { companyId } } }))) ?? null,
  });

/** This asks the worker, which may hang. So no change waits for it, and it is asked again when the worker changes. */
export const healthQuery = ({ id, status, worker }: Plugin) =>
  queryOptions({
    queryKey: ["health", "plugin", id, status, worker.status, worker.startedAt],
    queryFn: () => reply(api.GET("/api/plugins/{id}/health", byId(id))),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const logQuery = ({ id, pluginKey }: Plugin, level: string, limit: number) =>
  queryOptions({
    queryKey: ["log", "plugin", pluginKey, level, limit],
    queryFn: () => reply(api.GET("/api/plugins/{id}/logs", { params: { path: { id }, query: { level, limit } } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const jobsQuery = (id: string) =>
  queryOptions({
    queryKey: ["plugins", id, "jobs"],
    queryFn: () => reply(api.GET("/api/plugins/{id}/jobs", byId(id))),
  });

export const jobRunsQuery = (job: Job, limit: number) =>
  queryOptions({
    queryKey: ["plugins", job.pluginId, "jobs", job.id, limit],
    queryFn: () =>
      reply(
        api.GET("/api/plugins/{id}/jobs/{jobId}/runs", {
          params: { path: { id: job.pluginId, jobId: job.id }, query: { limit } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
