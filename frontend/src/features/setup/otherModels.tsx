import { useQuery } from "@tanstack/react-query";
import { Building2, Server } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { organisationQuery, providersQuery } from "@/api/queries";
import { OrganisationSignIn } from "@/features/organisation/OrganisationSignIn";
import { EndpointForm } from "@/features/providers/EndpointForm";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { isolated } from "@/ui/format";
import { Offer } from "@/ui/Offer";

/** Whether there are, or are about to be, models that need no account: an organisation's or an endpoint's. */
export function useHasOtherModels(): boolean {
  const organisation = useQuery(organisationQuery).data;
  const providers = useQuery(providersQuery).data ?? [];
  return organisation?.status === "signed_in" || providers.length > 0;
}

interface Props {
  /** Called as the offer's dialog closes, when there are new models to show. */
  onAdded: () => void;
}

export function OrganisationOffer({ onAdded }: Props) {
  const organisation = useQuery(organisationQuery).data;
  const [dialog, setDialog] = useState<"sign-in" | "switch">();
  const close = () => setDialog(undefined);
  const signedIn = organisation?.status === "signed_in";
  function finish() {
    close();
    onAdded();
  }
  // The form is done only when its whole sync is, so one slow provider would keep the others out of sight.
  const onSignedIn = useEffectEvent(finish);
  useEffect(() => {
    if (signedIn && dialog === "sign-in") onSignedIn();
  }, [signedIn, dialog]);

  const failure = organisation?.lastRun?.status === "failed" ? organisation.lastRun.message : undefined;
  return (
    <>
      <Offer
        icon={Building2}
        title={signedIn ? `Signed in to ${isolated(organisation.name ?? "your organisation")}` : "Joining a team?"}
        detail={
          organisation?.refusal ??
          (signedIn ? (failure ?? organisation.email ?? organisation.server) : "Use the models that it provides.")
        }
      >
        <Button onClick={() => setDialog(signedIn ? "switch" : "sign-in")}>
          {signedIn ? "Use another organisation" : "Sign in to your organisation"}
        </Button>
      </Offer>
      {dialog && (
        <Dialog title="Sign in to your organisation" onClose={close}>
          <OrganisationSignIn onDone={dialog === "switch" ? finish : undefined} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}

export function EndpointOffer({ onAdded }: Props) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  function finish() {
    close();
    onAdded();
  }
  return (
    <>
      <Offer icon={Server} title="Running your own models?" detail="Use Ollama, llama.cpp or another endpoint.">
        <Button onClick={() => setOpen(true)}>Add an endpoint</Button>
      </Offer>
      {open && (
        <Dialog title="Add an endpoint" onClose={close}>
          <EndpointForm onDone={finish} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}
