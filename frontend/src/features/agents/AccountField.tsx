import type { Account } from "@/api/types";
import { type Provider, providerName } from "@/features/accounts/providers";
import { SelectField } from "@/ui/fields";
import { type Kind, needsKey } from "./programs";

interface Props {
  provider: Provider;
  accounts: Account[];
  /** A grant's id, or empty for the provider's default. */
  value: string;
  onChange: (grantId: string) => void;
  /** For half a row, with no explanation. */
  brief?: boolean;
  kind: Kind | undefined;
}

export function AccountField({ provider, accounts, value, onChange, brief, kind }: Props) {
  const all = accounts.filter((account) => account.provider === provider);
  const suitable = all.filter(({ method, grantId }) => method === "api_key" || !needsKey(kind) || grantId === value);
  const current = all.find(({ isDefault }) => isDefault)?.name ?? "none yet";
  return (
    <SelectField
      label="Account"
      hint={!brief && "What it spends on. Agents that it hires for the same provider inherit this choice."}
      className={brief ? undefined : "sm:col-span-2"}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">
        The default {providerName(provider)} account ({current})
      </option>
      {suitable.map(({ grantId, name }) => (
        <option key={grantId} value={grantId}>
          Always {name}
        </option>
      ))}
      {value && !suitable.some(({ grantId }) => grantId === value) && (
        <option value={value}>An account that was removed</option>
      )}
    </SelectField>
  );
}
