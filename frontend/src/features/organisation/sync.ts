import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, reply } from "@/api/client";
import { organisationQuery } from "@/api/queries";

/** Resolves when the pass has ended, even if it failed. */
export function syncOrganisation() {
  return reply(api.POST("/api/organisation/sync"));
}

/** Syncs a member's providers when a screen opens, and when the network returns while it is open. */
export function useBackgroundSync(): void {
  const status = useQuery(organisationQuery).data?.status;
  const member = status === "signed_in" || status === "refused";
  useEffect(() => {
    if (!member) return;
    // How it ends arrives as an event, and a lost instance has its own banner.
    const sync = () => void syncOrganisation().catch(() => {});
    sync();
    window.addEventListener("online", sync);
    return () => window.removeEventListener("online", sync);
  }, [member]);
}
