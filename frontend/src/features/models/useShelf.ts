import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { textOf } from "@/api/client";
import { modelsQuery, organisationQuery } from "@/api/queries";
import { KINDS, type Kind, namesProvider } from "@/features/agents/programs";
import { syncOrganisation } from "@/features/organisation/sync";
import type { Shelf } from "./naming";

/** The catalogue as one program sees it. It needs no company. */
export function useShelf(kind: Kind, companyId?: string) {
  const { adapterType, adapterConfig } = KINDS[kind];
  const query = useQuery(modelsQuery({ adapterType, runner: textOf(adapterConfig, "provider"), companyId }));
  const organisation = useQuery(organisationQuery);
  const qualified = namesProvider(kind);
  const shelf = useMemo<Shelf>(() => ({ models: query.data ?? [], qualified }), [query.data, qualified]);
  const signedIn = organisation.data?.status === "signed_in";
  const firstSync = qualified && signedIn && !organisation.data?.lastRun;
  return {
    query,
    shelf,
    /** The organisation's models are still arriving. */
    firstSync,
    /** A model that is not on the shelf now is not about to appear. */
    settled: query.isSuccess && !query.isFetching && !organisation.isPending && !firstSync,
    /** What it brings arrives as events, and a failure is shown with the organisation. */
    syncInBackground: () => {
      if (signedIn) syncOrganisation().catch(() => {});
    },
  };
}
