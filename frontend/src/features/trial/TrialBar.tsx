import { useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate } from "@tanstack/react-router";
import { useEffect, useEffectEvent, useRef } from "react";
import { api, inCompany, reply } from "@/api/client";
import { companiesQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { isOwn } from "@/features/company/choose";
import { useCompany } from "@/features/company/context";
import { trialQuery } from "./queries";
import { currentStep, TrialGuide } from "./TrialGuide";

/** Tops every screen of a simulated company: what it is, where its story stands, and the way out. */
export function TrialBar() {
  const company = useCompany();
  const navigate = useNavigate();
  const { data: trial, error, refetch } = useQuery(trialQuery(company.id));
  const unknown = trial === undefined ? { retry: error ? () => refetch() : undefined } : undefined;
  const hasOwn = useQuery(companiesQuery).data?.some(isOwn);
  useFollowStory(trial && currentStep(trial)?.issueIdentifier);
  const leave = useAction(
    async () => {
      if (trial) await reply(api.DELETE("/api/trials/{companyId}", inCompany(company.id)));
      await reply(api.PATCH("/api/companies/{companyId}", { ...inCompany(company.id), body: { status: "archived" } }));
    },
    { onDone: () => navigate({ to: "/" }) },
  );
  return (
    <TrialGuide
      trial={trial}
      unknown={unknown}
      leave={leave}
      onward={hasOwn ? "Back to my company" : "Set up my company"}
    />
  );
}

/** Moves on to each task as the story reaches it, unless the user has gone to look at something else. */
function useFollowStory(identifier: string | null | undefined) {
  const prefix = useCompany().issuePrefix;
  const navigate = useNavigate();
  const pathname = useLocation({ select: (location) => location.pathname });
  const last = useRef<string>(undefined);
  const follow = useEffectEvent((next: string) => {
    const following = pathname === `/${prefix}/issues${last.current ? `/${last.current}` : ""}`;
    last.current = next;
    if (following) void navigate({ to: "/$prefix/issues/$identifier", params: { prefix, identifier: next } });
  });
  useEffect(() => {
    if (identifier) follow(identifier);
  }, [identifier]);
}
