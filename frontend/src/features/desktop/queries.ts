import { queryOptions } from "@tanstack/react-query";
import { api, reply } from "@/api/client";

export const desktopQuery = queryOptions({
  queryKey: ["instance", "desktop"],
  queryFn: () => reply(api.GET("/api/desktop")),
  // The system's own settings can change it, and no event says so.
  staleTime: 0,
});
