import { useState } from "react";
import { api, byId, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { FormDialog } from "@/ui/FormDialog";
import { TextField } from "@/ui/fields";
import { isolated } from "@/ui/format";
import type { Secret } from "./queries";
import { SecretValueField, tidied } from "./valueFields";

/** Adds a secret, or replaces the value of the one given. */
export function SecretDialog({ secret, onClose }: { secret?: Secret; onClose: () => void }) {
  const company = useCompany();
  const [name, setName] = useState("");
  const [value, setValue] = useState("");
  const save = useAction(
    () => {
      const body = { value: tidied(value) };
      if (secret) return reply(api.POST("/api/secrets/{id}/rotate", { ...byId(secret.id), body }));
      return reply(
        api.POST("/api/companies/{companyId}/secrets", { ...inCompany(company.id), body: { ...body, name } }),
      );
    },
    { inline: true, onDone: onClose },
  );
  const title = secret ? `${secret.hasValue ? "New value" : "Value"} for ${isolated(secret.name)}` : "Add a secret";
  return (
    <FormDialog title={title} verb="Save secret" action={save} onClose={onClose}>
      {secret ? (
        <p className="text-soft">Agents get it from their next run.</p>
      ) : (
        <TextField
          label="Name"
          required
          maxLength={200}
          placeholder="GitHub token"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <SecretValueField value={value} onChange={setValue} />
    </FormDialog>
  );
}
