import { useQuery } from "@tanstack/react-query";
import { UserRoundCheck } from "lucide-react";
import { api, inCompany, reply } from "@/api/client";
import { computerSignInQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { PROVIDERS } from "@/features/accounts/providers";
import { programName } from "@/features/agents/programs";
import { useCompany } from "@/features/company/context";
import { InstallProgram } from "@/features/programs/InstallProgram";
import { useProgram } from "@/features/programs/useProgram";
import { Button } from "@/ui/Button";
import { Offer } from "./Offer";
import type { Target } from "./target";
import type { SignIn } from "./useSignIn";

interface Props {
  target: Target;
  signIn: SignIn;
  /** Set when something above it is the likelier choice. */
  quiet?: boolean;
}

/** Offers the sign-in that this computer already has, if any, and a new one. */
export function SubscriptionOffer({ target: { provider, replacing, cardId, onConnected }, signIn, quiet }: Props) {
  const companyId = useCompany().id;
  const { plan, adapterType } = PROVIDERS[provider];
  const program = useProgram(adapterType);
  const tool = programName(adapterType);
  const computer = useQuery({ ...computerSignInQuery(companyId, provider), enabled: !!program?.path });
  const adopt = useAction(
    () => {
      const body = { provider, interactionId: cardId };
      return reply(api.POST("/api/companies/{companyId}/ai-connections/local", { ...inCompany(companyId), body }));
    },
    { inline: true, onDone: onConnected },
  );
  const title = replacing?.name ?? `${plan} subscription`;

  if (program && !program.path) {
    return (
      <div className="space-y-3 rounded-lg border p-3">
        <div>
          <p className="font-medium">{title}</p>
          <p className="text-muted">Signing in takes {tool}, which wasn’t found on this computer.</p>
        </div>
        <InstallProgram program={program} watch />
      </div>
    );
  }

  const signedIn = computer.data?.signedIn && replacing?.signIn !== "app";
  const lead = quiet ? "secondary" : "primary";
  const detail = signedIn
    ? `${tool} is already signed in on this computer.`
    : computer.isLoading
      ? "Looking for a sign-in on this computer…"
      : `Use the plan you already pay for. ${tool} keeps the sign-in.`;
  return (
    <Offer icon={UserRoundCheck} title={title} detail={detail} error={adopt.error ?? signIn.error}>
      {signedIn && (
        <Button variant={lead} busy={adopt.busy} onClick={() => adopt.run()}>
          Use this computer’s sign-in
        </Button>
      )}
      <Button variant={signedIn ? "secondary" : lead} busy={signIn.start.busy} onClick={() => signIn.start.run()}>
        {signedIn ? "Sign in separately" : replacing ? "Sign in again" : `Sign in to ${plan}`}
      </Button>
    </Offer>
  );
}
