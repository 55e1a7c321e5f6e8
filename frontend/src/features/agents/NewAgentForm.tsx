import { useQuery } from "@tanstack/react-query";
import type { KeyboardEvent } from "react";
import { api, inCompany, reply } from "@/api/client";
import { accountsQuery } from "@/api/queries";
import type { Account, Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { PROVIDERS, type Provider } from "@/features/accounts/providers";
import { useCompany, useStaff } from "@/features/company/context";
import { isRemote } from "@/features/environments/kinds";
import { PlaceField } from "@/features/environments/PlaceField";
import { kindChosen, placeChosen, settleChoice, usePlaces } from "@/features/environments/place";
import { ModelPicker } from "@/features/models/ModelPicker";
import { MissingProgram } from "@/features/programs/MissingProgram";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { Choices, Field, SelectField, TextArea, TextField } from "@/ui/fields";
import { isEnter } from "@/ui/keyboard";
import { AccountField } from "./AccountField";
import { AcpFields } from "./AcpFields";
import { toAcpConfig, toAcpForm } from "./acp";
import { ManagerField } from "./ManagerField";
import { type Mode, nearestMode, SCALES } from "./modes";
import { NativeChoice, pairOf } from "./NativeChoice";
import { PermissionChoice } from "./PermissionChoice";
import { KINDS, type Kind, kindOf, namesProvider, providerOf } from "./programs";
import { ROLE_NAMES, type Role } from "./roles";
import { bindingOf, payerOf } from "./settingsForm";

interface Props {
  /** The company's first agent leads it and takes the connected account's program, so there is less to ask. */
  first?: boolean;
  /** An OpenCode model to start from. Remount the form when it changes. */
  firstModel?: string;
  onCreated?: (agent: Agent) => void;
}

/** Enter in a field above the permissions must not agree to them unseen. */
function leadToChoices(event: KeyboardEvent<HTMLElement>) {
  if (!isEnter(event) || !(event.target instanceof HTMLInputElement)) return;
  if (event.target.getAttribute("aria-expanded") === "true") return;
  event.preventDefault();
  const fields = event.currentTarget;
  const chosen = fields.closest("form")?.querySelectorAll<HTMLElement>("input:checked") ?? [];
  [...chosen].find((choice) => fields.compareDocumentPosition(choice) & Node.DOCUMENT_POSITION_FOLLOWING)?.focus();
}

/** The program that suits the accounts that a company has. */
function usualKind(accounts: Account[] = []): Kind {
  const has = (wanted: string) => accounts.some(({ provider }) => provider === wanted);
  if (accounts.length === 0 || has("anthropic")) return "claude";
  return has("openai") ? "codex" : "opencodeNative";
}

export function NewAgentForm({ first, firstModel = "", onCreated }: Props) {
  const company = useCompany();
  const staff = useStaff();
  const accounts = useQuery(accountsQuery(company.id)).data;
  const hasAccount = (wanted: Provider) => accounts?.some(({ provider }) => provider === wanted);
  // A company with no account, whose agents run OpenCode, has its models from an organisation or an endpoint.
  const colleague = accounts?.length === 0 ? staff.map(kindOf).find(namesProvider) : undefined;
  const draft = useDraft(`new-agent:${company.id}${firstModel}`, {
    name: first ? "Chief" : "",
    title: "",
    role: (first ? "ceo" : "general") as Role,
    kind: firstModel ? "opencodeNative" : (colleague ?? usualKind(accounts)),
    reportsTo: staff.find(({ reportsTo }) => !reportsTo)?.id ?? "",
    instructions: "",
    command: "",
    ...toAcpForm({}),
    model: firstModel,
    grantId: "",
    mode: "free" as Mode,
    place: undefined as string | undefined,
  });
  const { name, title, role, kind, reportsTo, instructions, command, model, grantId } = draft.value;
  const mode = nearestMode(kind, draft.value.mode);
  const runs = {
    adapterType: KINDS[kind].adapterType,
    adapterConfig: {
      ...KINDS[kind].adapterConfig,
      ...SCALES[kind].settings[mode],
      model: model.trim() || undefined,
      command: command.trim() || undefined,
      ...(kind === "acp" && toAcpConfig(draft.value)),
    },
  };
  const { program, companion } = KINDS[kind];
  const provider = providerOf(runs);
  const account = accounts?.find((each) => each.grantId === grantId && each.provider === provider);
  const payer = payerOf(accounts, provider, grantId);
  const places = usePlaces(company.id);
  const place = placeChosen(places, draft.value.place, payer);
  const placeKind = kindChosen(places, place);

  const create = useAction(
    async () => {
      const body = {
        name: name.trim(),
        title: title.trim() || undefined,
        role,
        reportsTo: reportsTo || undefined,
        defaultEnvironmentId: (await settleChoice(company.id, place)) || undefined,
        ...runs,
        runtimeConfig: { aiConnection: bindingOf(provider, account) },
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

  const spendsOn = (id: Provider) => {
    const vendor = PROVIDERS[id].name;
    if (!accounts) return `Needs an ${vendor} account`;
    return hasAccount(id) ? `Uses your ${vendor} account` : `Its first task will ask for an ${vendor} account`;
  };
  const programs: { value: Kind; label: string; detail: string }[] = [
    { value: "claude", label: KINDS.claude.name, detail: spendsOn("anthropic") },
    { value: "codex", label: KINDS.codex.name, detail: spendsOn("openai") },
    { value: "opencode", label: KINDS.opencode.name, detail: "Runs any provider’s models, or local ones" },
    { value: "acp", label: "Another program", detail: "Any that speaks ACP, such as Gemini CLI" },
  ];

  // The program is kept with the model, since a new account can change the usual one.
  const modelPicker = (
    <ModelPicker
      kind={kind}
      companyId={company.id}
      value={model}
      onChange={(next) => draft.change({ kind, model: next })}
    />
  );

  return (
    <Form onSubmit={create.run} busy={create.busy || places.pending} className="space-y-5">
      <div onKeyDownCapture={leadToChoices} className={first ? "space-y-4" : "grid gap-4 sm:grid-cols-2"}>
        <TextField
          label="Agent name"
          required
          autoFocus
          value={name}
          onChange={(event) => draft.change({ name: event.target.value })}
        />
        {first && kind !== "acp" && modelPicker}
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
            value={pairOf(kind)?.[0] ?? kind}
            onChange={(next) => draft.change({ kind: next, command: "", model: "" })}
          />
          <NativeChoice kind={kind} onChange={(next) => draft.change({ kind: next, command: "" })} />
          <div onKeyDownCapture={leadToChoices} className="grid gap-4 sm:grid-cols-2">
            {kind === "acp" ? <AcpFields value={draft.value} onChange={draft.change} /> : modelPicker}
            {provider && accounts && (
              <AccountField
                brief={kind !== "acp"}
                kind={kind}
                provider={provider}
                accounts={accounts}
                value={account?.grantId ?? ""}
                onChange={(next) => draft.change({ grantId: next })}
              />
            )}
          </div>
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
      <PlaceField places={places} account={payer} value={place} onChange={(next) => draft.change({ place: next })} />
      <PermissionChoice kind={kind} place={placeKind} mode={mode} onChange={(next) => draft.change({ mode: next })} />
      {program && !isRemote(placeKind) && (
        <MissingProgram adapterType={program} path={command} onPath={(path) => draft.change({ command: path })} />
      )}
      {companion && !isRemote(placeKind) && <MissingProgram adapterType={companion} />}
      <FormError error={create.error} />
      <div className="flex items-center justify-end gap-4">
        {company.requireBoardApprovalForNewAgents && (
          <p className="text-muted">It starts once you have approved the hire.</p>
        )}
        <Button type="submit" variant="primary" disabled={places.pending} busy={create.busy}>
          {first ? "Agree and create agent" : "Agree and hire"}
        </Button>
      </div>
    </Form>
  );
}
