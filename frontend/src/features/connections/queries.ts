import { queryOptions } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "@/api/client";
import type { Account } from "@/api/types";

export const cardOptionsQuery = (id: string) =>
  queryOptions({
    queryKey: ["accounts", "for-card", id],
    queryFn: () => reply(api.GET("/api/connection-intents/{id}/setup-options", byId(id))),
    // Another company's accounts change without an event here.
    gcTime: 0,
  });

/** The answer comes from starting the vendor's program, so it is asked for once each time that it is shown. */
export const computerSignInQuery = (companyId: string, provider: Exclude<Account["provider"], "openrouter">) =>
  queryOptions({
    queryKey: ["sign-in", "computer", provider],
    queryFn: () =>
      reply(
        api.POST("/api/companies/{companyId}/ai-connections/local/check", {
          ...inCompany(companyId),
          body: { provider },
        }),
      ),
    gcTime: 0,
  });

export const signInQuery = (companyId: string, sessionId: string) =>
  queryOptions({
    queryKey: ["sign-in", "attempt", sessionId],
    queryFn: () =>
      reply(
        api.GET("/api/companies/{companyId}/ai-connections/local/attempts/{id}", {
          params: { path: { companyId, id: sessionId } },
        }),
      ),
    gcTime: 0,
  });
