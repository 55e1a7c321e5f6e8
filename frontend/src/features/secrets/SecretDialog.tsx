import { type ComponentProps, type KeyboardEvent, useState } from "react";
import { api, byId, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useCompany } from "@/features/company/context";
import { FormDialog } from "@/ui/FormDialog";
import { Field, TextArea, TextField, VERBATIM } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { isEnter } from "@/ui/keyboard";
import type { Secret } from "./queries";

/** Copying adds space around a token. A value of several lines, such as a private key, is kept whole. */
export function tidied(value: string): string {
  return value.trim().includes("\n") ? value : value.trim();
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (!isEnter(event) || event.shiftKey) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** A password field that keeps line breaks, whether pasted or typed with Shift-Enter. */
export function MaskedArea(props: ComponentProps<"textarea">) {
  return (
    <TextArea
      dir="ltr"
      {...VERBATIM}
      onKeyDown={submitOnEnter}
      className="control max-h-40 min-h-9 py-1.75 font-mono [-webkit-text-security:disc]"
      {...props}
    />
  );
}

/** What is typed here is in no draft. */
export function SecretValueField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  return (
    <>
      <Field label="Value" hint="It goes into the keychain, and isn’t shown again.">
        {(control) => (
          <MaskedArea {...control} required value={value} onChange={(event) => onChange(event.target.value)} />
        )}
      </Field>
      <KeychainTrouble />
    </>
  );
}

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
