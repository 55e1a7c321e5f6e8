import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { projectsQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { useCompany, useStaff } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { Choices, SelectField, TextField } from "@/ui/fields";
import { capitalised, isolated } from "@/ui/format";
import { findPolicy, type Policy, type Scope, setAmount, setBudget, useBudgets } from "./queries";
import { amountField, fromTyped, METRICS, nameOf, quantity, toTyped, WINDOWS } from "./vocabulary";

/** What tells one budget from another. */
export type Subject = Scope & Pick<Policy, "metric" | "windowKind">;

const COUNTED: Record<Policy["metric"], string> = {
  billed_cents: "Calls on API keys, and costs that agents report. Subscriptions are not counted.",
  subscription_tokens: "Every token of work on a subscription, cached ones too.",
  subscription_runs: "Runs that start on a subscription. Those under way are left to finish.",
};

const AT_THE_LIMIT = [
  { value: "stop", label: "Stop work", detail: "It resumes when you raise it." },
  { value: "warn", label: "Only warn", detail: "Work goes on past the limit." },
];

interface Props {
  subject: Subject;
  /** What the user can choose: whose budget and of what kind, only its kind, or neither. */
  choose: "scope" | "kind" | "nothing";
  onClose: () => void;
}

/** Adds a budget, or changes the one that its subject already has. */
export function BudgetDialog({ subject: proposed, choose, onClose }: Props) {
  const companyId = useCompany().id;
  const [subject, setSubject] = useState(proposed);
  const { scopeType, scopeId, metric, windowKind } = subject;
  const existing = findPolicy(useBudgets().data, subject);
  const [edits, setEdits] = useState<{ amount?: string; warn?: string; stop?: boolean }>({});
  const {
    amount = existing ? toTyped(metric, existing.amount) : "",
    warn = String(existing?.warnPercent ?? 80),
    stop = existing?.hardStopEnabled ?? true,
  } = edits;
  const done = { inline: true, onDone: onClose };
  const save = useAction(() => {
    const limit = { amount: fromTyped(metric, amount), warnPercent: Number(warn), hardStopEnabled: stop };
    return setBudget(companyId, { scopeType, scopeId, metric, windowKind, ...limit });
  }, done);
  const remove = useAction((policy: Policy) => setAmount(policy, 0), done);
  const changing = choose === "nothing" && existing;
  return (
    <Dialog
      title={changing ? `${nameOf(existing)} of ${isolated(existing.scopeName)}` : "Add a budget"}
      frame="medium"
      onClose={onClose}
    >
      <Form onSubmit={save.run} busy={save.busy} className="space-y-4">
        {choose === "scope" && (
          <ScopeField scope={subject} onChange={(scope) => setSubject({ ...subject, ...scope })} />
        )}
        {choose !== "nothing" && <KindFields subject={subject} onChange={setSubject} />}
        <p className="text-muted">{COUNTED[metric]}</p>
        <div className="grid grid-cols-2 gap-3">
          <TextField
            label={`Limit, in ${METRICS[metric].unit}`}
            {...amountField(metric)}
            autoFocus={choose === "nothing"}
            hint={
              existing && `${capitalised(WINDOWS[windowKind].span)}: ${quantity(metric, existing.observedAmount)} used.`
            }
            value={amount}
            onChange={(event) => setEdits({ ...edits, amount: event.target.value })}
          />
          <TextField
            label="Warn at, in percent"
            type="number"
            required
            min={1}
            max={99}
            value={warn}
            onChange={(event) => setEdits({ ...edits, warn: event.target.value })}
          />
        </div>
        <Choices
          label="At the limit"
          sideBySide
          options={AT_THE_LIMIT}
          value={stop ? "stop" : "warn"}
          onChange={(choice) => setEdits({ ...edits, stop: choice === "stop" })}
        />
        {existing && !changing && <p className="text-warn">There is such a budget already. Saving changes it.</p>}
        <FormError error={save.error ?? remove.error} />
        <div className="flex justify-end gap-2">
          {changing && (
            <Button variant="danger" busy={remove.busy} onClick={() => remove.run(existing)} className="mr-auto">
              Remove
            </Button>
          )}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.busy}>
            Save
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

function ScopeField({ scope, onChange }: { scope: Scope; onChange: (scope: Scope) => void }) {
  const companyId = useCompany().id;
  const staff = useStaff();
  const projects = useQuery(projectsQuery(companyId)).data ?? [];
  function choose(scopeId: string) {
    const scopeType = staff.some(({ id }) => id === scopeId) ? "agent" : "project";
    onChange({ scopeId, scopeType: scopeId === companyId ? "company" : scopeType });
  }
  return (
    <SelectField label="For" value={scope.scopeId} onChange={(event) => choose(event.target.value)}>
      <option value={companyId}>The whole company</option>
      {Object.entries({ Agents: staff, Projects: projects })
        .filter(([, members]) => members.length > 0)
        .map(([label, members]) => (
          <optgroup key={label} label={label}>
            {members.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
    </SelectField>
  );
}

function KindFields({ subject, onChange }: { subject: Subject; onChange: (subject: Subject) => void }) {
  const field = (label: string, key: "metric" | "windowKind", options: Record<string, { label: string }>) => (
    <SelectField
      label={label}
      value={subject[key]}
      onChange={(event) => onChange({ ...subject, [key]: event.target.value })}
    >
      {Object.entries(options).map(([value, option]) => (
        <option key={value} value={value}>
          {option.label}
        </option>
      ))}
    </SelectField>
  );
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      {field("Counts", "metric", METRICS)}
      {field("Period", "windowKind", WINDOWS)}
    </div>
  );
}
