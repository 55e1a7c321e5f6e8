import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { organisationQuery, providersQuery } from "@/api/queries";
import type { ModelProvider } from "@/api/types";
import { useAction } from "@/api/useAction";
import { ProviderRow, Row } from "@/features/providers/ProviderRow";
import { useProviderCheck, worthChecking } from "@/features/providers/useProviderCheck";
import { Button } from "@/ui/Button";
import { Confirm, Dialog } from "@/ui/Dialog";
import { Badge } from "@/ui/marks";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing, together } from "@/ui/states";
import { Membership, type MembershipDialog } from "./Membership";
import { OrganisationChoice } from "./OrganisationChoice";
import { OrganisationSignIn } from "./OrganisationSignIn";
import { useBackgroundSync } from "./sync";

/** The sign-in to an organisation, and the providers that it brings. */
export function OrganisationSection() {
  useBackgroundSync();
  const organisation = useQuery(organisationQuery);
  const managed = useQuery({ ...providersQuery, select: (all) => all.filter(({ source }) => source === "managed") });
  const both = together(
    [organisation, managed],
    organisation.data && managed.data && { ...organisation.data, providers: managed.data },
  );
  const [dialog, setDialog] = useState<MembershipDialog>();
  const close = () => setDialog(undefined);
  const signOut = useAction(() => reply(api.DELETE("/api/organisation/session")), { inline: true, onDone: close });

  return (
    <Section
      title="Organisation"
      description="Models that your organisation provides, for OpenCode agents in every company."
      action={
        organisation.data?.status === "signed_out" && (
          <Button size="small" aria-label="Sign in to your organisation" onClick={() => setDialog("sign-in")}>
            Sign in
          </Button>
        )
      }
    >
      <Loaded query={both} what="the organisation">
        {({ providers, ...state }) =>
          state.status === "signed_out" ? (
            <Nothing>
              If your organisation has an OpenWork server, sign in to use its models with no key of your own.
            </Nothing>
          ) : (
            <List>
              <Membership organisation={state} onOpen={setDialog} />
              {providers.map((provider) => (
                <ManagedRow key={provider.id} provider={provider} />
              ))}
              {state.leftOut.map(({ providerId, name, message }) => (
                <Row
                  key={providerId + name}
                  name={name}
                  badges={<Badge tone="warn">Left out</Badge>}
                  trouble={message}
                />
              ))}
              {state.status === "signed_in" &&
                state.lastRun &&
                state.lastRun.status !== "failed" &&
                providers.length + state.leftOut.length === 0 && (
                  <li className="px-4 py-3 text-muted">
                    It offers you no providers yet. An admin can give you access to some.
                  </li>
                )}
            </List>
          )
        }
      </Loaded>
      {dialog === "sign-in" && (
        <Dialog title="Sign in to your organisation" frame="medium" onClose={close}>
          <OrganisationSignIn onDone={close} onCancel={close} />
        </Dialog>
      )}
      {dialog === "switch" && (
        <Dialog title="Switch organisation" onClose={close}>
          <p className="mb-4 text-soft">The present one’s providers and keys are removed from this computer.</p>
          <OrganisationChoice onDone={close} onCancel={close} />
        </Dialog>
      )}
      {dialog === "sign-out" && (
        <Confirm title="Sign out of your organisation?" verb="Sign out" action={signOut} onClose={close}>
          Its providers and keys are removed from this computer, and tasks that need its models will wait. Your own
          accounts and endpoints stay.
        </Confirm>
      )}
    </Section>
  );
}

function ManagedRow({ provider }: { provider: ModelProvider }) {
  const check = useProviderCheck(provider);
  const fixes = worthChecking(provider) && (
    <Button size="small" busy={check.busy} onClick={() => check.run()}>
      Try again
    </Button>
  );
  return <ProviderRow provider={provider} fixes={fixes} />;
}
