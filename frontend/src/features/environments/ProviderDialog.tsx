import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { refusalWith } from "@/api/client";
import type { SandboxProvider } from "@/api/types";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useCompany } from "@/features/company/context";
import { EditingContext, SchemaField } from "@/features/plugins/SchemaFields";
import { hasSettings, type Member, type Shape, shapeOf } from "@/features/plugins/shape";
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

/** A provider's own settings, its secrets first, with the app's switch for keeping machines. */
function shapeFor({ configSchema, supportsReusableLeases }: SandboxProvider): Shape {
  const own: Shape = hasSettings(configSchema)
    ? shapeOf(configSchema)
    : { kind: "group", members: [], confidential: false };
  if (own.kind !== "group") return own;
  const members = own.members.filter(({ name }) => name !== "provider" && name !== REUSE.name);
  const secrets = members.filter(({ shape }) => shape.confidential);
  const others = members.filter(({ shape }) => !shape.confidential);
  return { ...own, members: [...secrets, ...(supportsReusableLeases ? [REUSE] : []), ...others] };
}

export function ProviderDialog({ provider, ...opening }: Opening & { provider: SandboxProvider }) {
  const secrets = useQuery(secretsQuery(useCompany().id)).data ?? [];
  const shape = shapeFor(provider);
  const before = opening.stored?.config;
  const [form, setForm] = useState(() => before ?? withDefaults(shape, undefined));
  const [problems, setProblems] = useState<Problem[]>([]);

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
    const refusal = refusalWith("invalid_config", error);
    if (refusal) setProblems(problemsIn(refusal.details));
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
        <SchemaField shape={shape} value={form} path={[]} label="Settings" required={false} />
      </EditingContext>
      {shape.confidential && <KeychainTrouble />}
    </SettingsDialog>
  );
}
