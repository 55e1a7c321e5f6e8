import { useQuery } from "@tanstack/react-query";
import { ChevronDown, CircleUserRound, Tags, UserRound, X } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { projectsQuery } from "@/api/queries";
import { labelsQuery } from "@/api/tasks";
import { useAgents, useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { plural } from "@/ui/format";
import { loadingNote, Picker, type PickerOption } from "@/ui/Picker";
import type { TaskView } from "./address";
import { agentChoices, type Choice, labelChoices, priorityChoices, projectChoices, statusChoices } from "./choices";
import { ME, NOBODY } from "./groups";

const LabelsDialog = lazy(async () => ({ default: (await import("@/features/labels/LabelsDialog")).LabelsDialog }));

interface Props {
  view: TaskView;
  onChange: (change: TaskView) => void;
  /** Present while anything is filtered out. */
  onClear?: () => void;
  count?: number;
}

export function FilterBar({ view, onChange, onClear, count }: Props) {
  const { id } = useCompany();
  const agents = useAgents();
  const projects = useQuery(projectsQuery(id));
  const labels = useQuery(labelsQuery(id));
  const [managing, setManaging] = useState(false);
  const field = (name: keyof TaskView) => ({
    value: view[name],
    onChange: (value?: string) => onChange({ [name]: value }),
  });
  const assignees = [
    { key: ME, label: "Me", icon: <UserRound className="mx-px" /> },
    ...agentChoices(agents.data?.filter((agent) => agent.status !== "terminated" || agent.id === view.assignee) ?? []),
    { key: NOBODY, label: "No assignee", icon: <CircleUserRound className="mx-px" /> },
  ];
  return (
    <search
      aria-label="Filters"
      className="z-10 flex shrink-0 flex-wrap items-center gap-1.5 border-b bg-surface px-3 py-2 md:px-5"
    >
      <Filter name="Status" several choices={statusChoices} {...field("status")} />
      <Filter name="Priority" several choices={priorityChoices} {...field("priority")} />
      <Filter name="Assignee" choices={assignees} note={loadingNote(agents)} {...field("assignee")} />
      <Filter
        name="Project"
        choices={projectChoices(projects.data ?? [])}
        note={loadingNote(projects)}
        {...field("project")}
      />
      <Filter
        name="Label"
        choices={labelChoices(labels.data ?? [])}
        note={loadingNote(labels)}
        extra={{ key: "manage", label: "Manage labels…", icon: <Tags />, onSelect: () => setManaging(true) }}
        {...field("label")}
      />
      {onClear && (
        <Button variant="ghost" size="small" onClick={onClear}>
          Clear
        </Button>
      )}
      <p role="status" className="ml-auto text-muted tabular-nums max-sm:sr-only">
        {count !== undefined && plural(count, "task")}
      </p>
      <Suspense>{managing && <LabelsDialog onClose={() => setManaging(false)} />}</Suspense>
    </search>
  );
}

interface FilterProps {
  name: string;
  choices: Choice[];
  /** More than one can be chosen. */
  several?: boolean;
  value?: string;
  onChange: (value?: string) => void;
  note?: string;
  extra?: PickerOption;
}

function Filter({ name, choices, several, value, onChange, note, extra }: FilterProps) {
  const keys = value?.split(",") ?? [];
  const [first, ...others] = choices.filter(({ key }) => keys.includes(key));
  const toggled = (key: string) =>
    keys.includes(key) ? keys.filter((other) => other !== key) : several ? [...keys, key] : [key];
  const options: PickerOption[] = choices.map((choice) => ({
    ...choice,
    selected: keys.includes(choice.key),
    onSelect: () => onChange(toggled(choice.key).join() || undefined),
  }));
  if (value)
    options.push({ key: "any", label: `Any ${name.toLowerCase()}`, icon: <X />, onSelect: () => onChange(undefined) });
  if (extra) options.push(extra);
  return (
    <div className={value && "max-w-48 rounded-md bg-accent-wash"}>
      <Picker
        look="chip"
        label={`Filter by ${name.toLowerCase()}`}
        selfLabelled={!value}
        placeholder={`Filter by ${name.toLowerCase()}...`}
        options={options}
        note={note ?? (options.length === 0 ? "There are none yet." : undefined)}
      >
        {value ? (
          <>
            {first?.icon}
            <Clipped className="font-medium text-ink">
              {first?.label ?? (note ? name : `Unknown ${name.toLowerCase()}`)}
            </Clipped>
            {others.length > 0 && <span title={others.map(({ label }) => label).join(", ")}>+{others.length}</span>}
          </>
        ) : (
          <>
            <span>
              <span className="sr-only">Filter by </span>
              {name}
            </span>
            <ChevronDown className="-ml-1 size-3 text-muted max-sm:hidden" />
          </>
        )}
      </Picker>
    </div>
  );
}
