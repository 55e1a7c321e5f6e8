import { useQuery } from "@tanstack/react-query";
import type { ChangeEvent } from "react";
import { api, byId, reply } from "@/api/client";
import { accountsQuery } from "@/api/queries";
import type { Agent, Program } from "@/api/types";
import { useAction } from "@/api/useAction";
import { FolderField } from "@/features/desktop/FolderField";
import { isRemote } from "@/features/environments/kinds";
import { PlaceField } from "@/features/environments/PlaceField";
import { kindChosen, settleChoice, usePlaces } from "@/features/environments/place";
import { ModelPicker } from "@/features/models/ModelPicker";
import { AlwaysAllowed } from "@/features/permissions/AlwaysAllowed";
import { InstallProgram } from "@/features/programs/InstallProgram";
import { isInstalling, useProgram } from "@/features/programs/useProgram";
import { Variables } from "@/features/secrets/Variables";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { SaveBar } from "@/ui/SaveBar";
import { useToast } from "@/ui/Toasts";
import { AccountField } from "./AccountField";
import { AcpFields } from "./AcpFields";
import { ManagerField } from "./ManagerField";
import { modesOf, nearestMode } from "./modes";
import { NativeChoice } from "./NativeChoice";
import { PermissionChoice } from "./PermissionChoice";
import { KINDS, kindOf } from "./programs";
import { payerOf, providerIn, type SettingsForm, toChange, toForm } from "./settingsForm";

function pathHint(program: Program): string {
  if (program.path) return `Left empty, it is ${program.path}`;
  return `${program.name} ${isInstalling(program) ? "is being installed" : "wasn’t found on this computer"}.`;
}

export function AgentSettings({ agent }: { agent: Agent }) {
  const kind = kindOf(agent);
  return (
    <>
      <MainSettings agent={agent} />
      {kind && modesOf(kind).includes("ask") && <AlwaysAllowed agent={agent} />}
      {agent.adapterType !== "http" && <Variables agent={agent} />}
    </>
  );
}

function MainSettings({ agent }: { agent: Agent }) {
  const toast = useToast();
  const draft = useDraft(`agent:${agent.id}`, toForm(agent));
  const accounts = useQuery(accountsQuery(agent.companyId)).data;
  const save = useAction(
    async () => {
      const form = { ...draft.value, place: await settleChoice(agent.companyId, draft.value.place) };
      return reply(api.PATCH("/api/agents/{id}", { ...byId(agent.id), body: toChange(agent, form, accounts) }));
    },
    {
      inline: true,
      onDone: () => {
        draft.clear();
        toast({ tone: "good", content: "Saved. It applies from the next run." });
      },
    },
  );
  const { kind } = draft.value;
  const provider = providerIn(agent, draft.value);
  const places = usePlaces(agent.companyId);
  const placeKind = kindChosen(places, draft.value.place);
  const onComputer = useProgram(kind && !isRemote(placeKind) ? KINDS[kind].program : undefined);
  const foundAt = onComputer?.path;
  const bind = (field: Exclude<keyof SettingsForm, "kind" | "mode">) => ({
    value: draft.value[field],
    onChange: (event: ChangeEvent<HTMLInputElement>) => draft.change({ [field]: event.target.value }),
  });
  const minutes = { type: "number", min: 0, step: "any" };

  return (
    <Form onSubmit={save.run} busy={save.busy} className="space-y-6">
      <div className="grid gap-x-4 gap-y-5 sm:grid-cols-2">
        <TextField label="Name" required {...bind("name")} />
        <TextField label="Job title" {...bind("title")} />
        <ManagerField
          agentId={agent.id}
          value={draft.value.reportsTo}
          onChange={(reportsTo) => draft.change({ reportsTo })}
        />
        {kind && kind !== "acp" && (
          <ModelPicker
            kind={kind}
            companyId={agent.companyId}
            value={draft.value.model}
            onChange={(model) => draft.change({ model })}
          />
        )}
        {kind === "acp" && (
          <div className="grid gap-x-4 gap-y-5 sm:col-span-2 sm:grid-cols-2">
            <AcpFields value={draft.value} onChange={draft.change} />
          </div>
        )}
        {provider && accounts && (
          <AccountField
            kind={kind}
            provider={provider}
            accounts={accounts}
            value={draft.value.grantId}
            onChange={(grantId) => draft.change({ grantId })}
          />
        )}
        {agent.adapterType === "http" ? (
          <TextField label="Address" literal required className="sm:col-span-2" {...bind("url")} />
        ) : (
          <>
            <PlaceField
              places={places}
              account={payerOf(accounts, provider, draft.value.grantId)}
              value={draft.value.place}
              onChange={(place) => draft.change({ place })}
              className="sm:col-span-2"
            />
            {kind !== "acp" && (
              <TextField
                label="Program path"
                literal
                className="sm:col-span-2"
                placeholder={kind && (foundAt || isRemote(placeKind) ? "Found automatically" : "Its full path")}
                hint={onComputer && pathHint(onComputer)}
                {...bind("command")}
              />
            )}
            {onComputer && !foundAt && (
              <div className="-mt-2 sm:col-span-2">
                <InstallProgram program={onComputer} watch />
              </div>
            )}
            <FolderField
              label="Folder"
              className="sm:col-span-2"
              placeholder="A folder of its own"
              hint="Where it works on tasks whose project has no folder."
              value={draft.value.cwd}
              onChange={(cwd) => draft.change({ cwd })}
            />
          </>
        )}
        <TextField
          label="Time-out, in minutes"
          placeholder="None"
          hint="A run that takes longer is stopped."
          {...minutes}
          {...bind("timeoutMinutes")}
        />
        <TextField
          label="Timer, in minutes"
          placeholder="Off"
          hint="Wakes it this often, if it has open tasks."
          {...minutes}
          {...bind("timerMinutes")}
        />
      </div>
      {kind && (
        <>
          <NativeChoice
            kind={kind}
            onChange={(next) =>
              draft.change({
                kind: next,
                command: KINDS[next].program === KINDS[kind].program ? draft.value.command : "",
              })
            }
          />
          <PermissionChoice
            kind={kind}
            place={placeKind}
            mode={nearestMode(kind, draft.value.mode)}
            onChange={(mode) => draft.change({ mode })}
          />
        </>
      )}
      <SaveBar draft={draft} save={save} />
    </Form>
  );
}
