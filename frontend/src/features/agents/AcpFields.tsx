import { providerName, VENDOR_IDS } from "@/features/accounts/providers";
import { Field, SelectField, TextArea, TextField, VERBATIM } from "@/ui/fields";
import type { AcpForm } from "./acp";

type Value = AcpForm & { command: string };

/** The names that most programs use, as a start. */
function usualVariables(provider: string): Partial<AcpForm> {
  const prefix = provider.toUpperCase();
  return provider ? { urlVariable: `${prefix}_BASE_URL`, passVariable: `${prefix}_API_KEY` } : {};
}

/** How to start a program that speaks ACP, and what it spends on. For a grid of two columns. */
export function AcpFields({ value, onChange }: { value: Value; onChange: (edits: Partial<Value>) => void }) {
  const required = (label: string, field: keyof Value) => (
    <TextField
      label={label}
      literal
      required
      value={value[field]}
      onChange={(event) => onChange({ [field]: event.target.value })}
      {...(field === "command" && { placeholder: "gemini", hint: "A program’s name or full path." })}
    />
  );
  return (
    <>
      {required("Command", "command")}
      <Field label="Arguments" hint="One on each line, without quotes.">
        {(control) => (
          <TextArea
            {...control}
            dir="ltr"
            {...VERBATIM}
            placeholder="--acp"
            value={value.args}
            onChange={(event) => onChange({ args: event.target.value })}
            className="control min-h-9 py-1.75 not-placeholder-shown:font-mono"
          />
        )}
      </Field>
      <SelectField
        label="Pays with"
        className="sm:col-span-2"
        hint={
          value.provider
            ? "It gets an address and a pass for each run in these two variables, never your key."
            : "What it spends is not counted here, and no budget limits it."
        }
        value={value.provider}
        onChange={({ target }) => onChange({ provider: target.value, ...usualVariables(target.value) })}
      >
        <option value="">Its own sign-in</option>
        {VENDOR_IDS.map((id) => (
          <option key={id} value={id}>
            Your {providerName(id)} API key
          </option>
        ))}
      </SelectField>
      {value.provider && (
        <>
          {required("Variable for the base URL", "urlVariable")}
          {required("Variable for the key", "passVariable")}
        </>
      )}
    </>
  );
}
