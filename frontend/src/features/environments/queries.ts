import { queryOptions } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "@/api/client";

export const listEnvironments = (companyId: string) =>
  reply(api.GET("/api/companies/{companyId}/environments", inCompany(companyId)));

export const environmentsQuery = (companyId: string) =>
  queryOptions({ queryKey: ["environments", "list", companyId], queryFn: () => listEnvironments(companyId) });

/** The sandboxes that can be added. Plugins bring all but this computer's, so it is filed under them. */
export const sandboxProvidersQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["plugins", "sandbox-providers", companyId],
    queryFn: async () =>
      (await reply(api.GET("/api/companies/{companyId}/environments/capabilities", inCompany(companyId))))
        .sandboxProviders,
  });

/** No event tells of the plain local environment's leases, so none are kept once they are off the screen. */
export const leasesQuery = (id: string) =>
  queryOptions({
    queryKey: ["environments", id, "leases"],
    queryFn: () => reply(api.GET("/api/environments/{id}/leases", byId(id))),
    gcTime: 0,
  });

export const radiusQuery = (id: string) =>
  queryOptions({
    queryKey: ["environments", id, "radius"],
    queryFn: () => reply(api.GET("/api/environments/{id}/delete-blast-radius", byId(id))),
    gcTime: 0,
  });

/** The company is where a pasted secret is kept, and for whom a plugin is called. */
export const inEnvironment = (id: string, companyId: string) => ({ params: { path: { id }, query: { companyId } } });
