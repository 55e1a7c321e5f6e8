import { useState } from "react";
import { api, inCompany, reply, textOf } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { FormDialog } from "@/ui/FormDialog";
import { SelectField, TextField } from "@/ui/fields";
import { setVariable, variablesOf } from "./agentEnv";
import type { Secret } from "./queries";
import { SecretValueField, tidied } from "./valueFields";

const NEW_SECRET = "new";
const PLAIN = "plain";

interface Props {
  agent: Agent;
  secrets: Secret[];
  /** The variable to change. Without one, a variable is added. */
  existing?: string;
  onClose: () => void;
}

function firstSource({ agent, secrets, existing }: Props): string {
  const secretId = textOf(variablesOf(agent)[existing ?? ""], "secretId");
  if (existing && !secretId) return PLAIN;
  return secrets.find(({ id }) => id === secretId)?.id ?? NEW_SECRET;
}

export function VariableDialog(props: Props) {
  const { agent, secrets, existing, onClose } = props;
  const [name, setName] = useState(existing ?? "");
  const [source, setSource] = useState(() => firstSource(props));
  const [value, setValue] = useState("");

  async function storeSecret(): Promise<string> {
    const taken = secrets.some((other) => other.name.toLowerCase() === name.toLowerCase());
    const body = { name: taken ? `${name} for ${agent.name}` : name, value: tidied(value) };
    const { id } = await reply(api.POST("/api/companies/{companyId}/secrets", { ...inCompany(agent.companyId), body }));
    // If the agent then cannot be saved, trying again must not store it twice.
    setSource(id);
    return id;
  }

  const save = useAction(
    async () => {
      if (!existing && Object.hasOwn(variablesOf(agent), name)) throw new Error(`There is already a variable ${name}.`);
      if (source === PLAIN) return setVariable(agent, name, { type: "plain", value });
      const secretId = source === NEW_SECRET ? await storeSecret() : source;
      return setVariable(agent, name, { type: "secret_ref", secretId, version: "latest" });
    },
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog
      title={existing ? `Change ${existing}` : "Add a variable"}
      verb="Save variable"
      action={save}
      onClose={onClose}
    >
      {!existing && (
        <TextField
          label="Variable"
          literal
          required
          pattern="[A-Za-z_][A-Za-z0-9_]*"
          title="Letters, digits and underscores, not starting with a digit"
          placeholder="GH_TOKEN"
          value={name}
          onChange={(event) => setName(event.target.value.trim())}
        />
      )}
      <SelectField label="Holds" value={source} onChange={(event) => setSource(event.target.value)}>
        <option value={NEW_SECRET}>A new secret</option>
        <option value={PLAIN}>Plain text</option>
        {secrets.length > 0 && (
          <optgroup label="Secrets">
            {secrets.map((secret) => (
              <option key={secret.id} value={secret.id}>
                {secret.name}
              </option>
            ))}
          </optgroup>
        )}
      </SelectField>
      {source === NEW_SECRET && <SecretValueField value={value} onChange={setValue} />}
      {source === PLAIN && (
        <TextField
          label="Value"
          literal
          required={existing !== undefined}
          hint="Stored in the data folder, and not shown again. Use a secret for tokens and passwords."
          value={value}
          onChange={(event) => setValue(event.target.value)}
        />
      )}
    </FormDialog>
  );
}
