import { queryOptions } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import type { components } from "@/api/schema";

export type Secret = components["schemas"]["VaultSecret"];

export const secretsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["secrets", companyId],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/secrets", inCompany(companyId))),
  });
