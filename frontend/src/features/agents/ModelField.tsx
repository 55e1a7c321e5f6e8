import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { pricesQuery } from "@/api/queries";
import { TextField } from "@/ui/fields";
import { KINDS, type Kind } from "./programs";

interface Props {
  kind: Kind;
  value: string;
  onChange: (model: string) => void;
}

export function ModelField({ kind, value, onChange }: Props) {
  const id = useId();
  const own = KINDS[kind].provider;
  const known = useQuery(pricesQuery).data?.prices.filter(({ provider }) => !own || provider === own);
  const naming = own
    ? { placeholder: "The program’s default" }
    : { required: true, placeholder: "anthropic/claude-sonnet-5", hint: "Starts with anthropic/ or openai/." };
  return (
    <>
      <TextField
        label="Model"
        literal
        list={id}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        {...naming}
      />
      <datalist id={id}>
        {known
          ?.map(({ provider, model }) => (own ? model : `${provider}/${model}`))
          .map((name) => (
            <option key={name} value={name} />
          ))}
      </datalist>
    </>
  );
}
