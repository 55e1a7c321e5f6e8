import { useState } from "react";
import { api, reply } from "@/api/client";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { FormDialog } from "@/ui/FormDialog";
import { TextField } from "@/ui/fields";
import { asVendor, VENDORS } from "./providers";

interface Props {
  account: Account;
  /** Whether to start in the field for leases. */
  atLeases: boolean;
  onClose: () => void;
}

/** Renames an account and, for a subscription, sets its number of leases. */
export function AccountDialog({ account, atLeases, onClose }: Props) {
  const { id, companyId, provider, maxLeases } = account;
  const vendor = asVendor(provider);
  const [name, setName] = useState(account.name);
  const [leases, setLeases] = useState(String(maxLeases));
  const save = useAction(
    () => {
      const body = { name: name.trim(), maxLeases: maxLeases === null ? undefined : Number(leases) };
      return reply(
        api.PATCH("/api/companies/{companyId}/ai-connections/{id}", { params: { path: { companyId, id } }, body }),
      );
    },
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog title={`Edit ${account.name}`} verb="Save" action={save} onClose={onClose}>
      <TextField label="Account name" required value={name} onChange={(event) => setName(event.target.value)} />
      {vendor && maxLeases !== null && (
        <TextField
          label="Leases"
          type="number"
          required
          autoFocus={atLeases}
          min={1}
          hint={`How many runs may use this subscription at once. Further runs wait their turn. ${VENDORS[vendor].leaseAdvice}`}
          value={leases}
          onChange={(event) => setLeases(event.target.value)}
          className="[&>input]:w-28"
        />
      )}
    </FormDialog>
  );
}
