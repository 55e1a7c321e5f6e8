import { useQuery } from "@tanstack/react-query";
import { UserRoundCheck } from "lucide-react";
import { api, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { VENDORS, type Vendor } from "@/features/accounts/providers";
import { programName } from "@/features/agents/programs";
import { useCompany } from "@/features/company/context";
import { InstallProgram } from "@/features/programs/InstallProgram";
import { isInstalling, useProgram } from "@/features/programs/useProgram";
import { Button } from "@/ui/Button";
import { Offer } from "@/ui/Offer";
import { computerSignInQuery } from "./queries";
import type { Target } from "./target";
import type { SignIn } from "./useSignIn";

interface Props {
  target: Target<Vendor>;
  signIn: SignIn;
  /** Set when something above it is the likelier choice. */
  quiet?: boolean;
}

/** Offers the sign-in that this computer already has, if any, and a new one. */
export function SubscriptionOffer({ target: { provider, replacing, cardId, onConnected }, signIn, quiet }: Props) {
  const companyId = useCompany().id;
  const { plan, adapterType } = VENDORS[provider];
  const program = useProgram(adapterType);
  const tool = programName(adapterType);
  const computer = useQuery({ ...computerSignInQuery(companyId, provider), enabled: !!program?.path });
  const adopt = useAction(
    (provider: Vendor) => {
      const body = { provider, interactionId: cardId };
      return reply(api.POST("/api/companies/{companyId}/ai-connections/local", { ...inCompany(companyId), body }));
    },
    { inline: true, onDone: onConnected },
  );
  const title = replacing?.name ?? `${plan} subscription`;

  if (program && !program.path) {
    const whereabouts = isInstalling(program) ? "is being installed" : "wasn’t found on this computer";
    return (
      <Offer
        icon={UserRoundCheck}
        title={title}
        detail={`Signing in takes ${tool}, which ${whereabouts}.`}
        first={<InstallProgram program={program} watch />}
      />
    );
  }

  const signedIn = computer.data?.signedIn && replacing?.signIn !== "app";
  const likeliest = signedIn ? adopt : signIn.start;
  const detail = signedIn
    ? `${tool} is already signed in on this computer.`
    : computer.isLoading
      ? "Looking for a sign-in on this computer…"
      : `${replacing ? "You sign in through your browser" : "Use the plan you already pay for"}. ${tool} keeps the sign-in.`;
  return (
    <Offer icon={UserRoundCheck} title={title} detail={detail} error={adopt.error ?? signIn.error}>
      <Button
        variant={quiet ? "secondary" : "primary"}
        data-lead={!quiet || undefined}
        autoFocus={signIn.tried}
        busy={likeliest.busy}
        onClick={() => likeliest.run(provider)}
      >
        {signedIn ? "Use this computer’s sign-in" : replacing ? "Sign in again" : `Sign in to ${plan}`}
      </Button>
      {signedIn && (
        <Button busy={signIn.start.busy} onClick={() => signIn.start.run(provider)}>
          Sign in separately
        </Button>
      )}
    </Offer>
  );
}
