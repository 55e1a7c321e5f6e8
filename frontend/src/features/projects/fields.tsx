import { useStaff } from "@/features/company/context";
import { Field, SelectField, TextArea } from "@/ui/fields";

interface FieldProps<T> {
  value: T;
  onChange: (value: T) => void;
}

export function DescriptionField({ value, onChange }: FieldProps<string>) {
  return (
    <Field label="Description" hint="Agents read this before they start on a task.">
      {(control) => (
        <TextArea
          className="control min-h-20 py-2"
          value={value}
          onChange={(event) => onChange(event.target.value)}
          {...control}
        />
      )}
    </Field>
  );
}

/** The value is an agent's id, or empty. */
export function AgentField({ label, value, onChange }: FieldProps<string> & { label: string }) {
  const staff = useStaff();
  return (
    <SelectField label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">Nobody</option>
      {value && !staff.some(({ id }) => id === value) && <option value={value}>A former agent</option>}
      {staff.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}

interface NamedProps<T extends string> extends FieldProps<T> {
  label: string;
  hint?: string;
  options: Record<T, { name: string }>;
}

/** A choice among a few fixed values. */
export function NamedField<T extends string>({ options, onChange, ...rest }: NamedProps<T>) {
  return (
    <SelectField onChange={(event) => onChange(event.target.value as T)} {...rest}>
      {Object.entries<{ name: string }>(options).map(([key, { name }]) => (
        <option key={key} value={key}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
