import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useId, useState } from "react";
import { useAction } from "@/api/useAction";
import { programName } from "@/features/agents/programs";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { Choices, TextField } from "@/ui/fields";
import { capitalised, isolated } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { useToast } from "@/ui/Toasts";
import { inWords, LeftOut } from "./contents";
import { importPackage, type Preview, type Previewed } from "./source";

type AgentPlan = Preview["plan"]["agentPlans"][number];
type Reach = AgentPlan["reach"][number];

const STARTS = [
  { value: "paused", label: "Keep them paused", detail: "Nothing runs until you resume an agent." },
  { value: "working", label: "Let them work", detail: "They pick up their open tasks at once." },
];

export function ReviewPackage({ previewed, onBack }: { previewed: Previewed; onBack: () => void }) {
  const { plan, leftOut, targetCompanyName } = previewed.preview;
  const navigate = useNavigate();
  const toast = useToast();
  const [name, setName] = useState(targetCompanyName);
  const [start, setStart] = useState("paused");
  const hasAgents = plan.agentPlans.length > 0;
  const create = useAction(
    () =>
      importPackage(previewed, {
        target: { mode: "new_company", newCompanyName: name.trim() },
        pauseAutomations: start === "working" ? false : undefined,
      }),
    {
      inline: true,
      onDone: ({ company }) => {
        const next = hasAgents && start === "paused" ? " Resume its agents when you are ready." : "";
        toast({ tone: "good", content: `${isolated(company.name)} is imported.${next}` });
        const params = { prefix: company.issuePrefix };
        void navigate({ to: hasAgents ? "/$prefix/agents" : "/$prefix", params, replace: true });
      },
    },
  );
  return (
    <Form onSubmit={create.run} busy={create.busy} className="divide-y">
      <div className="p-5">
        <TextField
          label="Company name"
          required
          autoFocus
          maxLength={200}
          hint={`${inWords(plan.counts)}.`}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </div>
      {hasAgents && (
        <Part title="Agents, and what they are set up to do">
          <ul className="space-y-3.5">
            {plan.agentPlans.map((agent) => (
              <Agent key={agent.slug} agent={agent} />
            ))}
          </ul>
        </Part>
      )}
      {plan.routinePlans.length > 0 && (
        <Part title="Routines">
          <ul className="space-y-2">
            {plan.routinePlans.map(({ slug, plannedName, status, schedules }) => (
              <li key={slug} className="wrap-anywhere">
                <bdi className="font-medium">{plannedName}</bdi>
                <p className="text-muted">
                  {status === "active" ? schedules.join("; ") || "No schedule" : capitalised(status)}
                </p>
              </li>
            ))}
          </ul>
        </Part>
      )}
      {leftOut.length > 0 && (
        <Part title="Left out or changed">
          <LeftOut sentences={leftOut} />
        </Part>
      )}
      <div className="space-y-4 p-5">
        {hasAgents && (
          <Choices label="When the agents arrive" sideBySide options={STARTS} value={start} onChange={setStart} />
        )}
        <FormError error={create.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onBack}>Back</Button>
          <Button type="submit" variant="primary" busy={create.busy}>
            Import company
          </Button>
        </div>
      </div>
    </Form>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="space-y-3 p-5">
      <h2 id={id} className="font-semibold">
        {title}
      </h2>
      {children}
    </section>
  );
}

const REACH_LABELS: Record<Reach["kind"], string> = {
  command: "Command",
  arguments: "Arguments",
  folder: "Folder",
  variable: "Variable",
  secret: "Needs secret",
  address: "Calls",
  header: "Header",
  timer: "Wakes",
  unrestricted: "Permissions",
};

function Agent({ agent }: { agent: AgentPlan }) {
  return (
    <li className="flex gap-2.5">
      <Avatar name={agent.plannedName} size="medium" />
      <div className="min-w-0 flex-1 space-y-1 pt-0.5 wrap-anywhere">
        <p className="flex flex-wrap gap-x-2">
          <bdi className="font-medium">{agent.plannedName}</bdi>
          <span className="text-muted">
            {agent.title && `${isolated(agent.title)} · `}
            {programName(agent.adapterType)}
          </span>
        </p>
        {agent.reach.length > 0 && (
          <dl className="space-y-1">
            {agent.reach.map(({ kind, value }) => (
              <div key={kind + value} className="items-baseline gap-3 sm:flex">
                <dt className="w-22 shrink-0 text-muted">{REACH_LABELS[kind]}</dt>
                <dd className="min-w-0">
                  {kind === "unrestricted" || kind === "timer" ? (
                    capitalised(value)
                  ) : (
                    <code className="font-mono text-xs [unicode-bidi:bidi-override]">{value}</code>
                  )}
                </dd>
              </div>
            ))}
          </dl>
        )}
      </div>
    </li>
  );
}
