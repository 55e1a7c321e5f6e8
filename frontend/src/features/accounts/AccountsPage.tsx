import { useQuery } from "@tanstack/react-query";
import { KeyRound, LockKeyhole, Plus } from "lucide-react";
import { useState } from "react";
import { accountsQuery, instanceQuery } from "@/api/queries";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import { Column, List, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { AccountRow } from "./AccountRow";
import { KeychainTrouble } from "./KeychainTrouble";
import { KeyForm } from "./KeyForm";
import { ProviderChoice } from "./ProviderChoice";
import { PROVIDERS, type Provider } from "./providers";

export function AccountsPage() {
  const accounts = useQuery(accountsQuery(useCompany().id));
  const keychain = useQuery(instanceQuery).data?.keychain;
  const [adding, setAdding] = useState(false);
  const add = () => setAdding(true);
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
        <KeychainTrouble />
        <Loaded query={accounts} what="the accounts">
          {(all) =>
            all.length === 0 ? (
              <Empty
                icon={KeyRound}
                title="No accounts yet"
                action={
                  <Button variant="primary" onClick={add}>
                    Connect an account
                  </Button>
                }
              >
                Agents need an Anthropic or OpenAI account to think with.
              </Empty>
            ) : (
              <Section title="Provider accounts" description="An agent spends on its provider’s default account.">
                <List>
                  {all.map((account) => (
                    <AccountRow key={account.id} account={account} />
                  ))}
                </List>
                {keychain?.state === "ready" && (
                  <p className="flex gap-2 text-muted">
                    <LockKeyhole className="mt-0.75 size-3.5" /> {keychain.message}
                  </p>
                )}
              </Section>
            )
          }
        </Loaded>
      </Column>
      {adding && <AddAccountDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function AddAccountDialog({ onClose }: { onClose: () => void }) {
  const [provider, setProvider] = useState<Provider>("anthropic");
  const [name, setName] = useState("");
  return (
    <Dialog title="Add an account" onClose={onClose}>
      <div className="space-y-4">
        <ProviderChoice value={provider} onChange={setProvider} />
        <TextField
          label="Account name"
          placeholder={PROVIDERS[provider].name}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <KeyForm key={provider} provider={provider} name={name} onConnected={onClose} onCancel={onClose} />
      </div>
    </Dialog>
  );
}
