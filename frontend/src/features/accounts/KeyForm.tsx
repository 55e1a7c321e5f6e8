import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { refresh } from "@/api/cache";
import { api, inCompany, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { KeychainTrouble } from "./KeychainTrouble";
import { PROVIDERS, type Provider } from "./providers";
import { useKeyCheck } from "./useKeyCheck";

interface Props {
  provider: Provider;
  /** The account whose key is being replaced. */
  replacing?: Account;
  /** What to call a new account, if not by its provider's name. */
  name?: string;
  autoFocus?: boolean;
  onConnected?: () => void;
  onCancel?: () => void;
}

/**
 * Takes an API key and connects an account with it. The field is uncontrolled and is emptied as the request
 * leaves, so the key is in no attribute, React state or cache.
 */
export function KeyForm({ provider, replacing, name, autoFocus, onConnected, onCancel }: Props) {
  const company = useCompany();
  const client = useQueryClient();
  const inMemory = useQuery(instanceQuery).data?.keychain.mode === "memory";
  const field = useRef<HTMLInputElement>(null);
  const { name: vendor, keysPage } = PROVIDERS[provider];

  async function send() {
    const input = field.current;
    if (!input) return;
    const body = {
      provider,
      method: "api_key" as const,
      name: replacing?.name ?? (name?.trim() || vendor),
      ownership: replacing?.ownership ?? "personal",
      connectionId: replacing?.id,
      apiKey: input.value.trim(),
    };
    input.value = "";
    try {
      await reply(api.POST("/api/companies/{companyId}/ai-connections", { ...inCompany(company.id), body }));
    } catch (error) {
      input.focus();
      // The keychain may be the cause, and then its fixes should appear.
      void refresh(client, ["instance"]);
      throw error;
    }
  }
  const connect = useAction(send, { inline: true, onDone: onConnected });

  return (
    <Form onSubmit={connect.run} busy={connect.busy} className="space-y-4">
      <KeychainTrouble />
      <TextField
        ref={field}
        type="password"
        label={`${vendor} API key`}
        placeholder={connect.busy ? `Checking the key with ${vendor}…` : "Enter API key here"}
        required
        literal
        autoComplete="off"
        autoFocus={autoFocus}
        hint={
          <>
            {inMemory ? "Held in memory until you quit" : "Kept in this computer’s keychain"}, and never handed to an
            agent.{" "}
            <a href={keysPage} target="_blank" rel="noreferrer" className="link whitespace-nowrap">
              Get a key
            </a>
          </>
        }
      />
      <FormError error={connect.error} />
      <div className="flex flex-wrap justify-end gap-2">
        {replacing?.status === "needs_attention" && <CheckSavedKey account={replacing} />}
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant="primary" busy={connect.busy}>
          Connect
        </Button>
      </div>
    </Form>
  );
}

function CheckSavedKey({ account }: { account: Account }) {
  const check = useKeyCheck(account);
  return (
    <Button busy={check.busy} onClick={() => check.run()} className="mr-auto">
      Try the saved key again
    </Button>
  );
}
