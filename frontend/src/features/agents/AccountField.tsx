import type { Account } from "@/api/types";
import { type Provider, providerName } from "@/features/accounts/providers";
import { SelectField } from "@/ui/fields";

interface Props {
  provider: Provider;
  accounts: Account[];
  /** A grant's id, or empty for the provider's default. */
  value: string;
  onChange: (grantId: string) => void;
}

export function AccountField({ provider, accounts, value, onChange }: Props) {
  const suitable = accounts.filter((account) => account.provider === provider);
  const current = suitable.find(({ isDefault }) => isDefault)?.name ?? "none yet";
  return (
    <SelectField
      label="Account"
      hint="What it spends on. Agents that it hires for the same provider inherit this choice."
      className="sm:col-span-2"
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
