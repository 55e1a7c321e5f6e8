import type { Account, Environment } from "@/api/types";
import { SelectField } from "@/ui/fields";
import { kindOf, PURPOSES } from "./kinds";
import { firstSandbox, kindChosen, misfit, NEW_SANDBOX, type Places } from "./place";

interface Props {
  places: Places;
  /** The account that the agent would spend on. */
  account?: Account;
  value: string;
  onChange: (choice: string) => void;
  className?: string;
}

function labelOf(environment: Environment): string {
  const kind = kindOf(environment);
  if (kind === "plain") return "This computer, with no sandbox";
  return kind === "sandbox" ? `${environment.name}, on this computer` : environment.name;
}

function whyNoSandbox({ sandbox, error }: Places): string | undefined {
  if (error) return `Couldn’t find out whether a sandbox works here. ${error.message}`;
  return sandbox && !sandbox.available ? `The sandbox doesn’t work here. ${sandbox.reason ?? ""}` : undefined;
}

export function PlaceField({ places, account, value, onChange, className }: Props) {
  const { environments, sandbox, pending } = places;
  const kind = kindChosen(places, value);
  const fallback = environments.find(({ isDefault }) => isDefault);
  const named = environments.filter(({ id, isDefault, status }) => id === value || (!isDefault && status === "active"));
  const trouble = misfit(kind, account) ?? (kind === "sandbox" ? whyNoSandbox(places) : undefined);
  const aside = kind === "plain" ? (whyNoSandbox(places) ?? misfit("sandbox", account)) : undefined;
  return (
    <SelectField
      label="Where it runs"
      className={className}
      disabled={pending}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      hint={trouble ? <span className="text-warn">{trouble}</span> : !pending && `${PURPOSES[kind]} ${aside ?? ""}`}
    >
      {(value === NEW_SANDBOX || (sandbox?.available && !firstSandbox(environments))) && (
        <option value={NEW_SANDBOX}>Sandbox, on this computer</option>
      )}
      <option value="">{fallback ? `${labelOf(fallback)} (the default)` : "The default"}</option>
      {named.map((environment) => (
        <option key={environment.id} value={environment.id}>
          {labelOf(environment)}
        </option>
      ))}
    </SelectField>
  );
}
