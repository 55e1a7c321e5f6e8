import { useQuery } from "@tanstack/react-query";
import { KeyRound, LockKeyhole, Plus } from "lucide-react";
import { useState } from "react";
import { accountsQuery, instanceQuery } from "@/api/queries";
import { useCompany } from "@/features/company/context";
import { NewAccount } from "@/features/connections/NewAccount";
import { OrganisationSection } from "@/features/organisation/OrganisationSection";
import { ProvidersSection } from "@/features/providers/ProvidersSection";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Column, List, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { AccountRow } from "./AccountRow";
import { KeychainTrouble } from "./KeychainTrouble";

export function AccountsPage() {
  const { id, simulated } = useCompany();
  const accounts = useQuery(accountsQuery(id));
  const keychain = useQuery(instanceQuery).data?.keychain;
  const [adding, setAdding] = useState(false);
  const add = () => setAdding(true);
  const close = () => setAdding(false);
  return (
    <Page
      title="Accounts"
      actions={
        <Button size="small" icon={Plus} onClick={add}>
          Add account
        </Button>
      }
    >
      <Column>
        {!simulated && <KeychainTrouble />}
        <Section
          title="This company’s accounts"
          description="An agent spends on its provider’s default account, unless its settings name another."
        >
          <Loaded query={accounts} what="the accounts">
            {(all) =>
              all.length === 0 ? (
                <div className="card">
                  <Empty
                    icon={KeyRound}
                    title="No accounts yet"
                    action={
                      <Button variant="primary" onClick={add}>
                        Connect an account
                      </Button>
                    }
                  >
                    Agents can think with an Anthropic, OpenAI or OpenRouter account.
                  </Empty>
                </div>
              ) : (
                <>
                  <List>
                    {all.map((account) => (
                      <AccountRow key={account.id} account={account} />
                    ))}
                  </List>
                  {keychain?.state === "ready" && !simulated && all.some(({ keyStore }) => keyStore) && (
                    <p className="flex gap-2 text-muted">
                      <LockKeyhole className="mt-0.75 size-3.5" /> {keychain.message}
                    </p>
                  )}
                </>
              )
            }
          </Loaded>
        </Section>
        {/* These are the whole computer's, and a simulated company cannot use them. A failed load is said once. */}
        {!simulated && accounts.data && (
          <>
            <OrganisationSection />
            <ProvidersSection />
          </>
        )}
      </Column>
      {adding && (
        <Dialog title="Add an account" frame="medium" onClose={close}>
          <NewAccount named onClose={close} />
        </Dialog>
      )}
    </Page>
  );
}
