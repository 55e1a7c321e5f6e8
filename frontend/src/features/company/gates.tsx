import { useQuery } from "@tanstack/react-query";
import { Navigate, Outlet, useLocation, useParams } from "@tanstack/react-router";
import { useEffect } from "react";
import { useLiveEvents } from "@/api/live";
import { companiesQuery } from "@/api/queries";
import type { Company } from "@/api/types";
import { NotFound } from "@/features/shell/Root";
import { Loaded, Loading } from "@/ui/states";
import { isOwn } from "./choose";
import { CompanyContext, useAgents, useCompany, usePrefix } from "./context";

import { DormantBar } from "./DormantBar";

const LAST_COMPANY = "last-company";

/**
 * A screen stays drawn until the next has loaded. One that only redirects must not do so meanwhile,
 * or it would undo a link that was followed. `depth` is the number of parts in its own address.
 */
function useLeaving(depth: number): boolean {
  return useLocation({ select: ({ pathname }) => pathname.split("/").filter(Boolean).length !== depth });
}

/** Goes to the company used last. Set-up begins only when the instance has said that the user has none. */
export function Home() {
  const query = useQuery(companiesQuery);
  if (useLeaving(0)) return <Loading />;
  return (
    <Loaded query={query} what="your companies">
      {(companies) => {
        const own = companies.filter(isOwn);
        const company =
          own.find(({ id }) => id === localStorage.getItem(LAST_COMPANY)) ??
          own[0] ??
          companies.find(({ simulated }) => !simulated);
        if (!company) return <Navigate to="/new-company" replace />;
        return <Navigate to="/$prefix" params={{ prefix: company.issuePrefix }} replace />;
      }}
    </Loaded>
  );
}

export function CompanyHome() {
  const params = usePrefix();
  const { simulated } = useCompany();
  const query = useAgents();
  if (useLeaving(1)) return <Loading />;
  return (
    <Loaded query={query} what="this company">
      {(agents) => (
        <Navigate
          to={agents.length === 0 && !simulated ? "/$prefix/setup" : "/$prefix/issues"}
          params={params}
          replace
        />
      )}
    </Loaded>
  );
}

export function CompanyGate() {
  const { prefix } = useParams({ from: "/$prefix" });
  const companies = useQuery(companiesQuery);
  return (
    <Loaded query={companies} what="your companies">
      {(all) => {
        const company = all.find(({ issuePrefix }) => issuePrefix === prefix.toUpperCase());
        if (company) return <LiveCompany key={company.id} company={company} />;
        return companies.isFetching ? <Loading /> : <NotFound />;
      }}
    </Loaded>
  );
}

function LiveCompany({ company }: { company: Company }) {
  const connection = useLiveEvents(company.id);
  useEffect(() => {
    if (isOwn(company)) localStorage.setItem(LAST_COMPANY, company.id);
  }, [company]);
  // Screens load only once the socket listens, or a change between the two would be missed.
  if (connection === "connecting") return <Loading />;
  return (
    <CompanyContext value={company}>
      {connection === "lost" && (
        <p role="alert" className="border-b border-bad/25 bg-bad-wash px-4 py-2 text-center text-bad">
          <strong className="font-semibold">Paperclip Desktop isn’t answering.</strong> This page will catch up as soon
          as it is back.
        </p>
      )}
      <DormantBar />
      <Outlet />
    </CompanyContext>
  );
}
