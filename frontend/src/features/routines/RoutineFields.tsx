import { useQuery } from "@tanstack/react-query";
import type { ChangeEvent } from "react";
import { projectsQuery } from "@/api/queries";
import { useAgent, useCompany, useStaff } from "@/features/company/context";
import { PRIORITY_NAMES } from "@/features/tasks/vocabulary";
import { Field, SelectField, TextArea, TextField } from "@/ui/fields";
import { blanksIn, defaultOf, type RoutineForm } from "./routineForm";

interface Props {
  form: RoutineForm;
  onChange: (edits: Partial<RoutineForm>) => void;
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function binder({ form, onChange }: Props) {
  return (field: Exclude<keyof RoutineForm, "defaults">) => ({
    value: form[field],
    onChange: (event: ChangeEvent<Control>) => onChange({ [field]: event.target.value }),
  });
}

/** The task that a routine makes. */
export function TaskFields({ form, onChange, autoFocus }: Props & { autoFocus?: boolean }) {
  const bind = binder({ form, onChange });
  const staff = useStaff();
  const assignee = useAgent(form.assigneeAgentId);
  const projects = useQuery(projectsQuery(useCompany().id)).data ?? [];
  return (
    <div className="space-y-5">
      <TextField
        label="Title"
        required
        autoFocus={autoFocus}
        maxLength={200}
        placeholder="Review last week’s bug reports"
        {...bind("title")}
      />
      <Field
        label="Instructions"
        hint="Each task starts with these. {{date}} becomes that day’s date, and any other {{name}} is a blank to fill in."
      >
        {(control) => <TextArea {...control} {...bind("description")} className="control min-h-24 py-2" />}
      </Field>
      {blanksIn(form).map((name) => (
        <TextField
          key={name}
          label={`Default for ${name}`}
          hint="A schedule needs one. A webhook, or a run by hand, can give another value."
          className="wrap-anywhere"
          value={defaultOf(form, name)}
          onChange={(event) => onChange({ defaults: { ...form.defaults, [name]: event.target.value } })}
        />
      ))}
      <div className="grid gap-4 sm:grid-cols-3">
        <SelectField label="Agent" required {...bind("assigneeAgentId")}>
          <option value="">{staff.length > 0 ? "Choose an agent" : "Hire an agent first"}</option>
          {(assignee && !staff.includes(assignee) ? [assignee, ...staff] : staff).map(({ id, name, status }) => (
            <option key={id} value={id}>
              {status === "terminated" ? `${name} (terminated)` : name}
            </option>
          ))}
        </SelectField>
        <SelectField label="Project" {...bind("projectId")}>
          <option value="">None</option>
          {projects
            .filter(({ id, archivedAt }) => !archivedAt || id === form.projectId)
            .map(({ id, name, archivedAt }) => (
              <option key={id} value={id}>
                {archivedAt ? `${name} (archived)` : name}
              </option>
            ))}
        </SelectField>
        <SelectField label="Priority" {...bind("priority")}>
          {Object.entries(PRIORITY_NAMES).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </SelectField>
      </div>
    </div>
  );
}

const OVERLAP_HINTS = {
  coalesce_if_active: "No new task. Any data from a webhook goes to the one under way.",
  skip_if_active: "No new task, and any data from a webhook is dropped.",
  always_enqueue: "Every firing gets a task of its own.",
};

function catchUpHint({ catchUpPolicy, concurrencyPolicy }: RoutineForm): string {
  if (catchUpPolicy === "skip_missed") return "It waits for its next time.";
  return concurrencyPolicy === "always_enqueue"
    ? "Up to 25 missed firings run, one after another."
    : "One task makes up for all that were missed.";
}

/** What a routine does when things are not as planned. */
export function PolicyFields({ form, onChange }: Props) {
  const bind = binder({ form, onChange });
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <SelectField
        label="If its last task is under way"
        hint={OVERLAP_HINTS[form.concurrencyPolicy]}
        {...bind("concurrencyPolicy")}
      >
        <option value="coalesce_if_active">Merge into that task</option>
        <option value="skip_if_active">Skip this time</option>
        <option value="always_enqueue">Start another task</option>
      </SelectField>
      <SelectField
        label="If the computer was asleep, or the app closed"
        hint={catchUpHint(form)}
        {...bind("catchUpPolicy")}
      >
        <option value="skip_missed">Skip what was missed</option>
        <option value="enqueue_missed_with_cap">Catch up</option>
      </SelectField>
    </div>
  );
}
