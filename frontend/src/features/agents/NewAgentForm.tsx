import { useQuery } from "@tanstack/react-query";
import type { KeyboardEvent } from "react";
import { api, inCompany, reply } from "@/api/client";
import { accountsQuery } from "@/api/queries";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { PROVIDERS } from "@/features/accounts/providers";
import { useCompany, useStaff } from "@/features/company/context";
import { MissingProgram } from "@/features/programs/MissingProgram";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { Choices, Field, SelectField, TextArea, TextField } from "@/ui/fields";
import { isEnter } from "@/ui/keyboard";
import { ManagerField } from "./ManagerField";
import { PermissionChoice } from "./PermissionChoice";
import { MODEL_PROGRAMS, type ModelAdapter } from "./programs";
import { ROLE_NAMES, type Role } from "./roles";

interface Props {
  /** The company's first agent leads it and takes the connected account's program, so there is less to ask. */
  first?: boolean;
  onCreated?: (agent: Agent) => void;
}

/** Enter in a field above the permissions must not agree to them unseen. */
function leadToChoices(event: KeyboardEvent<HTMLElement>) {
  if (!isEnter(event)) return;
  event.preventDefault();
  event.currentTarget.closest("form")?.querySelector<HTMLElement>("input:checked")?.focus();
}

export function NewAgentForm({ first, onCreated }: Props) {
  const company = useCompany();
  const staff = useStaff();
  const accounts = useQuery(accountsQuery(company.id)).data;
  const hasAccount = (type: ModelAdapter) =>
    accounts?.some(({ provider }) => provider === MODEL_PROGRAMS[type].provider);
  const draft = useDraft(`new-agent:${company.id}`, {
    name: first ? "Chief" : "",
    title: "",
    role: (first ? "ceo" : "general") as Role,
    adapterType: (hasAccount("codex_local") && !hasAccount("claude_local")
      ? "codex_local"
      : "claude_local") as ModelAdapter,
    reportsTo: staff.find(({ reportsTo }) => !reportsTo)?.id ?? "",
    instructions: "",
    command: "",
    free: true,
  });
  const { name, title, role, adapterType, reportsTo, instructions, command, free } = draft.value;
  const { provider, freedom, careful } = MODEL_PROGRAMS[adapterType];

  const create = useAction(
    async () => {
      const body = {
        name: name.trim(),
        title: title.trim() || undefined,
        role,
        reportsTo: reportsTo || undefined,
        adapterType,
        adapterConfig: { [freedom]: free, command: command.trim() || undefined },
        runtimeConfig: { aiConnection: { provider, method: "api_key", mode: "responsible_user" } },
        instructionsBundle: instructions.trim()
          ? { entryFile: "AGENTS.md", files: { "AGENTS.md": instructions } }
          : undefined,
      };
      return (await reply(api.POST("/api/companies/{companyId}/agent-hires", { ...inCompany(company.id), body })))
        .agent;
    },
    {
      inline: true,
      onDone: (agent) => {
        draft.clear();
        onCreated?.(agent);
      },
    },
  );

  const programs = (Object.keys(MODEL_PROGRAMS) as ModelAdapter[]).map((type) => {
    const vendor = PROVIDERS[MODEL_PROGRAMS[type].provider].name;
    const known = hasAccount(type) ? `Uses your ${vendor} account` : `Its first task will ask for an ${vendor} account`;
    const detail = accounts ? known : `Needs an ${vendor} account`;
    return { value: type, label: MODEL_PROGRAMS[type].name, detail };
  });

  return (
    <Form onSubmit={create.run} busy={create.busy} className="space-y-5">
      <div onKeyDownCapture={leadToChoices} className={first ? undefined : "grid gap-4 sm:grid-cols-2"}>
        <TextField
          label="Agent name"
          required
          autoFocus
          value={name}
          onChange={(event) => draft.change({ name: event.target.value })}
        />
        {!first && (
          <TextField
            label="Job title"
            placeholder="Optional"
            value={title}
            onChange={(event) => draft.change({ title: event.target.value })}
          />
        )}
      </div>
      {!first && (
        <>
          <div className="grid gap-4 sm:grid-cols-2">
            <SelectField
              label="Role"
              value={role}
              onChange={(event) => draft.change({ role: event.target.value as Role })}
            >
              {Object.entries(ROLE_NAMES).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </SelectField>
            <ManagerField value={reportsTo} onChange={(id) => draft.change({ reportsTo: id })} />
          </div>
          <Choices
            label="Program"
            sideBySide
            options={programs}
            value={adapterType}
            onChange={(type) => draft.change({ adapterType: type, command: "" })}
          />
          <Field
            label="Instructions"
            hint="What it is responsible for and how you like things done. It reads this on every task."
          >
            {(control) => (
              <TextArea
                {...control}
                value={instructions}
                onChange={(event) => draft.change({ instructions: event.target.value })}
                className="control min-h-24 py-2"
              />
            )}
          </Field>
        </>
      )}
      <PermissionChoice careful={careful} free={free} onChange={(next) => draft.change({ free: next })} />
      <MissingProgram adapterType={adapterType} path={command} onPath={(path) => draft.change({ command: path })} />
      <FormError error={create.error} />
      <div className="flex items-center justify-end gap-4">
        {company.requireBoardApprovalForNewAgents && (
          <p className="text-muted">It starts once you have approved the hire.</p>
        )}
        <Button type="submit" variant="primary" busy={create.busy}>
          {first ? "Agree and create agent" : "Agree and hire"}
        </Button>
      </div>
    </Form>
  );
}
