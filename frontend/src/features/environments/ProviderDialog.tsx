import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError } from "@/api/client";
import type { SandboxProvider } from "@/api/types";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useCompany } from "@/features/company/context";
import { SchemaField } from "@/features/plugins/SchemaFields";
import { EditingContext } from "@/features/plugins/schemaFrame";
import { hasSettings, type Member, memberOf, type Shape, shapeOf } from "@/features/plugins/shape";
import {
  isWithin,
  type Path,
  type Problem,
  pointerOf,
  problemsIn,
  setAt,
  toConfig,
  withDefaults,
} from "@/features/plugins/values";
import { secretsQuery } from "@/features/secrets/queries";
import { Fold } from "@/ui/Fold";
import { isolated } from "@/ui/format";
import { type Opening, SettingsDialog } from "./SettingsDialog";

const REUSE: Member = {
  name: "reuseLease",
  label: "Keep each agent’s machine between runs",
  required: false,
  shape: {
    kind: "boolean",
    confidential: false,
    description: "It is stopped instead of deleted. Runs start sooner, and its disk may cost money meanwhile.",
  },
};

/** A provider's own settings, with the app's switch for keeping machines. */
function shapeFor({ configSchema, supportsReusableLeases }: SandboxProvider): Shape {
  const own: Shape = hasSettings(configSchema)
    ? shapeOf(configSchema)
    : { kind: "group", members: [], confidential: false };
  if (own.kind !== "group") return own;
  const members = own.members.filter(({ name }) => name !== "provider" && name !== REUSE.name);
  return { ...own, members: supportsReusableLeases ? [...members, REUSE] : members };
}

const isMain = (member: Member) => member.required || member.shape.confidential || member === REUSE;

/** What can be left alone is folded away, until a refusal may be about it. */
function Settings({ shape, form, refusals }: { shape: Shape; form: unknown; refusals: number }) {
  if (shape.kind !== "group") return <SchemaField shape={shape} value={form} path={[]} label="Settings" required />;
  const fields = (members: Member[]) =>
    members.map(({ name, ...member }) => (
      <SchemaField key={name} {...member} value={memberOf(form, name)} path={[name]} />
    ));
  const minor = shape.members.filter((member) => !isMain(member));
  return (
    <>
      {fields(shape.members.filter(isMain))}
      {minor.length > 0 && (
        <Fold key={refusals} summary="More settings" initiallyOpen={refusals > 0} className="-ml-1.5">
          <div className="space-y-4 pt-2 pl-1.5">{fields(minor)}</div>
        </Fold>
      )}
    </>
  );
}

export function ProviderDialog({ provider, ...opening }: Opening & { provider: SandboxProvider }) {
  const secrets = useQuery(secretsQuery(useCompany().id)).data ?? [];
  const shape = shapeFor(provider);
  const before = opening.stored?.config;
  const [form, setForm] = useState(() => before ?? withDefaults(shape, undefined));
  const [problems, setProblems] = useState<Problem[]>([]);
  const [refusals, setRefusals] = useState(0);

  function set(path: Path, value: unknown) {
    setForm(setAt(form, path, value));
    setProblems(problems.filter(({ field }) => !isWithin(field, pointerOf(path))));
  }

  function readConfig() {
    const { config, problems: unreadable } = toConfig(shape, form);
    setProblems(unreadable);
    if (unreadable.length > 0) throw new Error("Some settings need another look. They are marked above.");
    // The server merges, so a setting that was emptied has to be named.
    const emptied = Object.fromEntries(Object.keys(before ?? {}).map((name) => [name, null]));
    return { ...emptied, ...config, provider: provider.provider };
  }

  function markRefused(error: unknown) {
    const found = error instanceof ApiError ? problemsIn(error.details) : undefined;
    if (found) setProblems(found);
    const isAtMain = ({ field }: Problem) =>
      shape.kind === "group" && shape.members.some((one) => isMain(one) && isWithin(field, pointerOf([one.name])));
    if (!found?.length || !found.every(isAtMain)) setRefusals(refusals + 1);
  }

  return (
    <SettingsDialog
      {...opening}
      what={isolated(provider.displayName)}
      driver="sandbox"
      revision={form}
      readConfig={readConfig}
      onRefused={markRefused}
    >
      <EditingContext value={{ set, problems, secrets }}>
        <Settings shape={shape} form={form} refusals={refusals} />
      </EditingContext>
      {shape.confidential && <KeychainTrouble />}
    </SettingsDialog>
  );
}
