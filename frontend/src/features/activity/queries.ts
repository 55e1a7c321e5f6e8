import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { api, reply } from "@/api/client";

/** A company's activity, or one agent's, a page at a time from the newest back. */
export const activityQuery = (companyId: string, limit: number, agentId?: string) =>
  infiniteQueryOptions({
    queryKey: ["activity", companyId, limit, agentId],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: before }) =>
      reply(
        api.GET("/api/companies/{companyId}/activity", {
          params: { path: { companyId }, query: { limit, before, agentId } },
        }),
      ),
    getNextPageParam: (page) => page[limit - 1]?.id,
    select: ({ pages }) => pages.flat(),
    placeholderData: keepPreviousData,
  });
