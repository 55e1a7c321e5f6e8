import { SlidersHorizontal } from "lucide-react";
import { Button } from "@/ui/Button";
import { SelectField, TextField } from "@/ui/fields";
import { capitalised, words } from "@/ui/format";
import { formatArgs, splitArgs } from "../args";
import type { Control } from "../report";
import { Note } from "./Note";

interface Props {
  controls: Control[];
  args: string;
  onChange: (args: string) => void;
}

export function Controls({ controls, args, onChange }: Props) {
  if (controls.length === 0 && args === "") return <Note icon={SlidersHorizontal}>This story has no args.</Note>;
  const given = splitArgs(args);

  function set({ name, initial }: Control, value: string) {
    const { [name]: _, ...others } = given;
    onChange(formatArgs(value === textOf(initial) ? others : { ...given, [name]: value }));
  }

  return (
    <div className="flex items-start gap-4 p-3 md:px-5">
      <div className="grid min-w-0 flex-1 grid-cols-[repeat(auto-fill,minmax(min(13rem,100%),1fr))] gap-4">
        {controls.map((control) => (
          <ArgField
            key={control.name}
            control={control}
            value={given[control.name] ?? textOf(control.initial)}
            onChange={(value) => set(control, value)}
          />
        ))}
      </div>
      <Button size="small" disabled={args === ""} onClick={() => onChange("")} className="mt-7.5">
        Reset
      </Button>
    </div>
  );
}

/** A value as an address holds it. */
function textOf(value: Control["initial"]): string {
  return typeof value === "boolean" ? `!${value}` : String(value);
}

interface FieldProps {
  control: Control;
  value: string;
  onChange: (value: string) => void;
}

function ArgField({ control: { name, initial, options, description }, value, onChange }: FieldProps) {
  const field = { label: capitalised(words(name)), hint: description, value };
  const choices =
    typeof initial === "boolean"
      ? [
          ["!true", "Yes"],
          ["!false", "No"],
        ]
      : options?.map((option) => [option, option]);
  if (!choices) {
    const type = typeof initial === "number" ? "number" : "text";
    return <TextField {...field} type={type} onChange={(event) => onChange(event.target.value)} />;
  }
  return (
    <SelectField {...field} onChange={(event) => onChange(event.target.value)}>
      {choices.map(([choice, label]) => (
        <option key={choice} value={choice}>
          {label}
        </option>
      ))}
    </SelectField>
  );
}
