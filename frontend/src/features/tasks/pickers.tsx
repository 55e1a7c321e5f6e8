import { CircleUserRound } from "lucide-react";
import type { Priority, TaskStatus } from "@/api/types";
import { useAgent, useAgents, useStaff } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { Avatar } from "@/ui/marks";
import { loadingNote, Picker, type PickerControls } from "@/ui/Picker";
import { agentChoices, priorityChoices, statusChoices } from "./choices";
import { PriorityIcon, StatusIcon } from "./icons";
import { PRIORITY_NAMES, STATUS_NAMES } from "./vocabulary";

interface Props<T> extends PickerControls {
  value: T;
  onChange: (value: T) => void;
}

export function StatusPicker({ value, onChange, ...controls }: Props<TaskStatus>) {
  const options = statusChoices.map((choice) => ({
    ...choice,
    selected: choice.key === value,
    onSelect: () => onChange(choice.key),
  }));
  return (
    <Picker label="Status" placeholder="Change status..." options={options} {...controls}>
      <StatusIcon status={value} /> {STATUS_NAMES[value]}
    </Picker>
  );
}

export function PriorityPicker({ value, onChange, ...controls }: Props<Priority>) {
  const options = priorityChoices.map((choice) => ({
    ...choice,
    selected: choice.key === value,
    onSelect: () => onChange(choice.key),
  }));
  return (
    <Picker label="Priority" placeholder="Change priority..." options={options} {...controls}>
      <PriorityIcon priority={value} /> {PRIORITY_NAMES[value]}
    </Picker>
  );
}

interface AssigneeProps extends Props<string | null> {
  label?: string;
  /** What to call the choice of no agent. */
  nobody?: string;
  /** What the button says while there is none, if not the same. */
  prompt?: string;
}

export function AssigneePicker({
  value,
  onChange,
  label = "Assignee",
  nobody = "No assignee",
  prompt = nobody,
  ...controls
}: AssigneeProps) {
  const agent = useAgent(value);
  const options = [
    ...agentChoices(useStaff()).map((choice) => ({
      ...choice,
      selected: choice.key === value,
      onSelect: () => onChange(choice.key),
    })),
    {
      key: "",
      label: nobody,
      icon: <CircleUserRound className="mx-px" />,
      selected: !value,
      onSelect: () => onChange(null),
    },
  ];
  return (
    <Picker
      label={label}
      selfLabelled={!agent && prompt === label}
      captioned={agent && prompt === label}
      placeholder="Search assignees..."
      options={options}
      note={loadingNote(useAgents())}
      {...controls}
    >
      {agent ? (
        <span className="-mx-px">
          <Avatar name={agent.name} />
        </span>
      ) : (
        <CircleUserRound className="text-muted" />
      )}
      <Clipped>{agent?.name ?? prompt}</Clipped>
    </Picker>
  );
}
