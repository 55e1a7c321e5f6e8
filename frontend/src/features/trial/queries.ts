import { queryOptions } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";

/** Null when no story is being played in the company, as after a restart. */
export const trialQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["trial", companyId],
    queryFn: async () => {
      const call = api.GET("/api/trials/{companyId}", inCompany(companyId));
      return (await call).response.status === 404 ? null : reply(call);
    },
  });
