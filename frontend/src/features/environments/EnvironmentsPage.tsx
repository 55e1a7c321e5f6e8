import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { Environment, SandboxProvider } from "@/api/types";
import { useCompany, usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Column, List, Page, Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { EnvironmentDialog } from "./EnvironmentDialog";
import { EnvironmentRow } from "./EnvironmentRow";
import { freeName, ICONS, type Kind, PURPOSES, providerOf, THIS_COMPUTER } from "./kinds";
import { environmentsQuery, sandboxProvidersQuery } from "./queries";

export function EnvironmentsPage() {
  const companyId = useCompany().id;
  const params = usePrefix();
  const providers = useQuery(sandboxProvidersQuery(companyId));
  return (
    <Page title="Environments">
      <Column>
        <Loaded query={useQuery(environmentsQuery(companyId))} what="the environments">
          {(environments) => (
            <>
              <Section
                title="Where agents run"
                description="Every company shares these. An agent uses the default unless its settings name another."
              >
                <List>
                  {environments.map((environment) => (
                    <EnvironmentRow
                      key={environment.id}
                      environment={environment}
                      provider={providerOf(environment, providers.data)}
                    />
                  ))}
                </List>
              </Section>
              <Section
                title="Add an environment"
                description={
                  <>
                    More providers come from{" "}
                    <Link to="/$prefix/plugins" params={params} className="link">
                      plugins
                    </Link>
                    .
                  </>
                }
              >
                <Loaded query={providers} what="the kinds of environment">
                  {(all) => (
                    <List>
                      {offersOf(all).map((offer) => (
                        <OfferRow key={offer.provider?.provider ?? ""} offer={offer} environments={environments} />
                      ))}
                    </List>
                  )}
                </Loaded>
              </Section>
            </>
          )}
        </Loaded>
      </Column>
    </Page>
  );
}

interface Offer {
  kind: Kind;
  title: string;
  /** What one is called at first. */
  name: string;
  provider?: SandboxProvider;
}

function offersOf(providers: SandboxProvider[]): Offer[] {
  const here = providers.find(({ provider }) => provider === THIS_COMPUTER);
  const provided = providers
    .filter((provider) => provider !== here)
    .map(
      (provider): Offer => ({ kind: "provided", title: provider.displayName, name: provider.displayName, provider }),
    );
  const ssh: Offer = { kind: "ssh", title: "SSH host", name: "SSH host" };
  if (!here) return [ssh, ...provided];
  return [{ kind: "sandbox", title: "Sandbox on this computer", name: "Sandbox", provider: here }, ssh, ...provided];
}

function OfferRow({ offer, environments }: { offer: Offer; environments: Environment[] }) {
  const { kind, title, name, provider } = offer;
  const [adding, setAdding] = useState(false);
  const Icon = ICONS[kind];
  const available = provider?.available ?? true;
  return (
    <li className="flex items-start gap-3 px-4 py-3">
      <Icon className="mt-0.5 text-muted max-sm:hidden" />
      <div className="min-w-0 flex-1">
        <p className="font-medium">{title}</p>
        <p className="mt-0.5 text-muted">{PURPOSES[kind]}</p>
        {!available && <p className="text-warn">{provider?.reason}</p>}
      </div>
      <Button size="small" aria-label={`Add ${title}`} disabled={!available} onClick={() => setAdding(true)}>
        Add…
      </Button>
      {adding && (
        <EnvironmentDialog
          kind={kind}
          provider={provider}
          name={freeName(name, environments)}
          onClose={() => setAdding(false)}
        />
      )}
    </li>
  );
}
