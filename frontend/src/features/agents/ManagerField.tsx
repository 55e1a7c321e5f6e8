import { useStaff } from "@/features/company/context";
import { SelectField } from "@/ui/fields";

interface Props {
  /** The agent being edited, which cannot report to itself. */
  agentId?: string;
  /** An agent's id, or empty for the user. */
  value: string;
  onChange: (id: string) => void;
}

export function ManagerField({ agentId, value, onChange }: Props) {
  const others = useStaff().filter(({ id }) => id !== agentId);
  return (
    <SelectField label="Reports to" value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">You</option>
      {others.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
