import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Building2, Server } from "lucide-react";
import { useState } from "react";
import { organisationQuery, providersQuery } from "@/api/queries";
import type { Agent, ModelProvider, Organisation } from "@/api/types";
import { useCompany, usePrefix } from "@/features/company/context";
import { describeMembership } from "@/features/organisation/Membership";
import { OrganisationSignIn } from "@/features/organisation/OrganisationSignIn";
import { useSyncNow } from "@/features/organisation/useSyncNow";
import { EndpointForm } from "@/features/providers/EndpointForm";
import { describeProvider } from "@/features/providers/ProviderRow";
import { useProviderCheck, wantsNewKey, worthChecking } from "@/features/providers/useProviderCheck";
import { Button } from "@/ui/Button";
import { Offer } from "@/ui/Offer";
import { Loaded, together } from "@/ui/states";

interface Props {
  /** The provider that the agent's model names, which may not be here. */
  id: string;
  managed: boolean;
  agent?: Agent;
  onCancel: () => void;
}

/** The ways to get an endpoint or a managed provider working. The card settles by itself once it does. */
export function ProviderRepair({ id, managed, agent, onCancel }: Props) {
  const params = usePrefix();
  const { simulated } = useCompany();
  const providers = useQuery(providersQuery);
  const organisation = useQuery(organisationQuery);
  const [inForm, setInForm] = useState(false);
  const open = () => setInForm(true);
  const close = () => setInForm(false);
  const provider = providers.data?.find((each) => each.id === id);
  const both = together([providers, organisation], providers.data && organisation.data);

  if (inForm && managed) return <OrganisationSignIn onDone={close} onCancel={close} />;
  if (inForm)
    return (
      <EndpointForm
        endpoint={provider}
        id={id}
        atKey={provider && wantsNewKey(provider)}
        onDone={close}
        onCancel={close}
      />
    );
  return (
    <div className="space-y-3">
      {!simulated && (
        <Loaded query={both} what="the ways to connect">
          {(state) =>
            managed ? (
              <>
                <OrganisationOffer organisation={state} onSignIn={open} />
                {provider && worthChecking(provider) && <AilingProvider provider={provider} />}
              </>
            ) : provider ? (
              <AilingProvider provider={provider} onEdit={open} />
            ) : (
              <Offer icon={Server} title={id} detail="Give this endpoint’s address, and its key if it has one.">
                <Button variant="primary" autoFocus onClick={open}>
                  Add the endpoint
                </Button>
              </Offer>
            )
          }
        </Loaded>
      )}
      <div className="flex items-center justify-end gap-2 pt-1">
        {agent && (
          <Link
            to="/$prefix/agents/$urlKey"
            params={{ ...params, urlKey: agent.urlKey }}
            search={{ tab: "settings" }}
            className="link mr-auto min-w-0"
          >
            Change <bdi>{agent.name}</bdi>’s model
          </Link>
        )}
        <Button variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}

function OrganisationOffer({ organisation, onSignIn }: { organisation: Organisation; onSignIn: () => void }) {
  const { status, name } = organisation;
  const sync = useSyncNow({ inline: true });
  const member = status === "signed_in" || status === "refused";
  const verb = status === "choosing" ? "Choose an organisation" : status === "signed_out" ? "Sign in" : "Sign in again";
  return (
    <Offer
      icon={Building2}
      title={name ?? "Your organisation"}
      detail={describeMembership(organisation) || "You sign in through your browser."}
      error={sync.error}
    >
      {status !== "signed_in" && (
        <Button variant={member ? "secondary" : "primary"} autoFocus={!member} onClick={onSignIn}>
          {verb}
        </Button>
      )}
      {member && (
        <Button variant="primary" autoFocus busy={sync.busy} onClick={() => sync.run()}>
          Sync now
        </Button>
      )}
    </Offer>
  );
}

/** Without `onEdit` it is the organisation's to change, and a sync is the likelier fix. */
function AilingProvider({ provider, onEdit }: { provider: ModelProvider; onEdit?: () => void }) {
  const check = useProviderCheck(provider, { inline: true });
  const rekey = wantsNewKey(provider);
  const leads = !!onEdit && !rekey;
  return (
    <Offer icon={Server} title={provider.name} detail={describeProvider(provider)} error={check.error}>
      {provider.problem !== "key_missing" && (
        <Button
          variant={leads ? "primary" : "secondary"}
          autoFocus={leads}
          busy={check.busy}
          onClick={() => check.run()}
        >
          Try again
        </Button>
      )}
      {onEdit && (
        <Button variant={rekey ? "primary" : "secondary"} autoFocus={rekey} onClick={onEdit}>
          {!rekey ? "Edit" : provider.keyless ? "Add a key" : "Replace the key"}
        </Button>
      )}
    </Offer>
  );
}
