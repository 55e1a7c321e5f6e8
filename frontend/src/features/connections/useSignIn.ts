import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { ApiError, api, inCompany, reply } from "@/api/client";
import type { SignInAttempt } from "@/api/types";
import { useAction } from "@/api/useAction";
import type { Vendor } from "@/features/accounts/providers";
import { useCompany } from "@/features/company/context";
import { signInQuery } from "./queries";
import type { Target } from "./target";

const ATTEMPT = "/api/companies/{companyId}/ai-connections/local/attempts/{id}";

export type SignIn = ReturnType<typeof useSignIn>;

/**
 * The vendor program's own sign-in. `attempt` is the one under way, `error` says why the last one ended,
 * and `tried` whether there has been one.
 */
export function useSignIn({ replacing, cardId, onConnected }: Omit<Target, "provider">) {
  const companyId = useCompany().id;
  const [started, setStarted] = useState<SignInAttempt>();
  const [tried, setTried] = useState(false);
  const sessionId = started?.sessionId ?? "";
  const params = { path: { companyId, id: sessionId } };
  const latest = useQuery({ ...signInQuery(companyId, sessionId), enabled: !!started });
  const attempt = started && (latest.data ?? started);

  const start = useAction(
    (provider: Vendor) => {
      setStarted(undefined);
      setTried(true);
      const body = { provider, connectionId: replacing?.id, interactionId: cardId };
      return reply(
        api.POST("/api/companies/{companyId}/ai-connections/local/attempts", { ...inCompany(companyId), body }),
      );
    },
    { inline: true, onDone: setStarted },
  );
  const cancel = useAction(async () => {
    setStarted(undefined);
    await reply(api.DELETE(ATTEMPT, { params }));
  });
  const sendCode = (code: string) => reply(api.POST(`${ATTEMPT}/code`, { params, body: { code } }));

  const done = attempt?.phase === "done";
  const announce = useEffectEvent(() => onConnected?.());
  useEffect(() => {
    if (done) announce();
  }, [done]);

  const gone = latest.error instanceof ApiError && latest.error.status === 404;
  const failure = gone
    ? new Error("The sign-in was ended elsewhere. You can start it again.")
    : attempt?.phase === "failed"
      ? new Error(attempt.message || "The sign-in did not succeed.")
      : null;
  return { attempt: failure ? undefined : attempt, error: start.error ?? failure, tried, start, cancel, sendCode };
}
