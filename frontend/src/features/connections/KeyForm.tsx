import { useRef, useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useKeychainSuspicion, useSafekeeping } from "@/features/accounts/keychain";
import { PROVIDERS } from "@/features/accounts/providers";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import type { Target } from "./target";

export function sendKey(companyId: string, { provider, replacing, cardId }: Target, apiKey: string, name = "") {
  const body = {
    provider,
    method: "api_key" as const,
    name: replacing?.name ?? (name || PROVIDERS[provider].name),
    ownership: replacing?.ownership ?? "personal",
    connectionId: replacing?.id,
    interactionId: cardId,
    apiKey,
  };
  return reply(api.POST("/api/companies/{companyId}/ai-connections", { ...inCompany(companyId), body }));
}

interface Props extends Target {
  /** Whether to ask what the account is called. */
  named?: boolean;
  autoFocus?: boolean;
  onCancel?: () => void;
}

/**
 * Takes an API key and connects an account with it. The field is uncontrolled and is emptied as the request
 * leaves, so the key is in no attribute, React state or cache.
 */
export function KeyForm({ named, autoFocus, onCancel, ...target }: Props) {
  const company = useCompany();
  const suspectKeychain = useKeychainSuspicion();
  const field = useRef<HTMLInputElement>(null);
  const [name, setName] = useState("");
  const vendor = PROVIDERS[target.provider].name;

  async function send() {
    const input = field.current;
    if (!input) return;
    const key = input.value.trim();
    input.value = "";
    try {
      await sendKey(company.id, target, key, name.trim());
    } catch (error) {
      input.focus();
      suspectKeychain(error);
    }
  }
  const connect = useAction(send, { inline: true, onDone: target.onConnected });

  return (
    <Form onSubmit={connect.run} busy={connect.busy} className="space-y-4 pt-1">
      {!company.simulated && <KeychainTrouble />}
      <TextField
        ref={field}
        type="password"
        label={target.replacing ? `New key for “${target.replacing.name}”` : `${vendor} API key`}
        placeholder="Enter API key here"
        required
        literal
        autoComplete="off"
        autoFocus={autoFocus}
        hint={connect.busy ? `Checking the key with ${vendor}…` : <Safekeeping provider={target.provider} />}
      />
      <FormError error={connect.error} />
      {named && (
        <TextField
          label="Account name"
          placeholder={vendor}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <div className="flex justify-end gap-2">
        {onCancel && (
          <Button variant="ghost" onClick={onCancel}>
            Cancel
          </Button>
        )}
        <Button type="submit" variant="primary" busy={connect.busy}>
          Connect
        </Button>
      </div>
    </Form>
  );
}

function Safekeeping({ provider }: Pick<Target, "provider">) {
  const place = useSafekeeping();
  if (useCompany().simulated) return "This company is simulated, and accepts only the sample key that its cards offer.";
  return (
    <>
      {place ? `${place}, and never` : "Never"} handed to an agent.{" "}
      <a href={PROVIDERS[provider].keysPage} target="_blank" rel="noreferrer" className="link whitespace-nowrap">
        Get a key
      </a>
    </>
  );
}
