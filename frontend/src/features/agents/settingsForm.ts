import { isRecord, textOf } from "@/api/client";
import type { Account, Agent, AgentChange } from "@/api/types";
import type { Provider } from "@/features/accounts/providers";
import { type AcpForm, toAcpConfig, toAcpForm } from "./acp";
import { type Mode, nearestMode, SCALES } from "./modes";
import { KINDS, type Kind, kindOf, providerOf } from "./programs";

/** An agent's settings as a form holds them: numbers are text, and empty means none. */
export interface SettingsForm extends AcpForm {
  name: string;
  title: string;
  reportsTo: string;
  /** The account that it always uses, or empty for the default. */
  grantId: string;
  /** Where it runs, or empty for the default. */
  place: string;
  model: string;
  command: string;
  url: string;
  cwd: string;
  /** Left out for an agent that is a plain command or a webhook. */
  kind?: Kind;
  mode: Mode;
  timeoutMinutes: string;
  timerMinutes: string;
}

type Settings = Pick<Agent, "name" | "title" | "reportsTo" | "adapterType" | "adapterConfig" | "runtimeConfig"> &
  Partial<Pick<Agent, "defaultEnvironmentId">>;

function minutes(seconds: unknown): string {
  return typeof seconds === "number" && seconds > 0 ? String(Number((seconds / 60).toFixed(3))) : "";
}

function seconds(minutes: string): number {
  return Math.round(Number(minutes) * 60);
}

function heartbeatOf({ runtimeConfig }: Settings): Record<string, unknown> {
  return isRecord(runtimeConfig.heartbeat) ? runtimeConfig.heartbeat : {};
}

export function toForm(agent: Settings): SettingsForm {
  const config = agent.adapterConfig;
  const heartbeat = heartbeatOf(agent);
  const kind = kindOf(agent);
  const text = (field: string) => textOf(config, field) ?? "";
  return {
    name: agent.name,
    title: agent.title ?? "",
    reportsTo: agent.reportsTo ?? "",
    grantId: textOf(agent.runtimeConfig.aiConnection, "grantId") ?? "",
    place: agent.defaultEnvironmentId ?? "",
    model: text("model"),
    command: text("command"),
    ...toAcpForm(config),
    url: text("url"),
    cwd: text("cwd"),
    kind,
    mode: kind ? SCALES[kind].read(config) : "free",
    timeoutMinutes: minutes(config.timeoutSec),
    timerMinutes: heartbeat.enabled ? minutes(heartbeat.intervalSec) : "",
  };
}

/** The provider that an agent would have with what is in a form. */
export function providerIn(agent: Settings, { model, provider }: SettingsForm): Provider | undefined {
  return providerOf({ ...agent, adapterConfig: { ...agent.adapterConfig, model, provider } });
}

/** The account that an agent would spend on: the one that it names, or else its provider's default. */
export function payerOf(accounts: Account[] | undefined, provider: Provider | undefined, grantId: string) {
  const own = accounts?.filter((account) => account.provider === provider);
  return own?.find((account) => account.grantId === grantId) ?? own?.find(({ isDefault }) => isDefault);
}

export function bindingOf(provider: Provider | undefined, account: Account | undefined) {
  if (!provider) return undefined;
  if (account?.provider !== provider) return { provider, method: "api_key", mode: "responsible_user" };
  return { provider, method: account.method, mode: "shared", connectionId: account.id, grantId: account.grantId };
}

/** The server starts another adapter from nothing, so an agent that goes native or back is sent what it keeps. */
function carriedOver(agent: Settings, from: Kind, to: Kind): Record<string, unknown> {
  const dropped = ["provider", "acpxAgent", ...Object.keys(SCALES[from].settings.free ?? {}), "args", "extraArgs"];
  if (KINDS[from].program !== KINDS[to].program) dropped.push("command");
  const kept = Object.entries(agent.adapterConfig).filter(([key]) => !dropped.includes(key));
  return { ...Object.fromEntries(kept), ...KINDS[to].adapterConfig };
}

/** The change that a form stands for. The server merges configs, so they hold only what was touched; null removes. */
export function toChange(agent: Settings, form: SettingsForm, accounts: Account[] = []): AgentChange {
  const before = toForm(agent);
  const changed = (field: keyof SettingsForm) => form[field] !== before[field];
  const { kind } = form;
  const adapterConfig = kind && before.kind && changed("kind") ? carriedOver(agent, before.kind, kind) : {};
  for (const field of ["model", "command", "url", "cwd"] as const) {
    if (changed(field)) adapterConfig[field] = form[field].trim() || null;
  }
  if (kind === "acp") {
    const { args, ...gateway } = toAcpConfig(form);
    if (changed("args")) adapterConfig.args = args;
    if (changed("provider") || changed("urlVariable") || changed("passVariable")) Object.assign(adapterConfig, gateway);
  }
  if (kind && (changed("mode") || changed("kind"))) {
    Object.assign(adapterConfig, SCALES[kind].settings[nearestMode(kind, form.mode)]);
  }
  if (changed("timeoutMinutes")) adapterConfig.timeoutSec = seconds(form.timeoutMinutes) || null;

  const intervalSec = seconds(form.timerMinutes);
  const runtimeConfig: Record<string, unknown> = {};
  if (changed("timerMinutes"))
    runtimeConfig.heartbeat = { ...heartbeatOf(agent), enabled: intervalSec > 0, intervalSec };
  const account = accounts.find(({ grantId }) => grantId === form.grantId);
  const provider = providerIn(agent, form);
  if (changed("grantId") || provider !== providerOf(agent)) {
    runtimeConfig.aiConnection = bindingOf(provider, account) ?? null;
  } else if (changed("kind")) {
    runtimeConfig.aiConnection = agent.runtimeConfig.aiConnection;
  }
  return {
    name: form.name.trim(),
    title: form.title.trim() || null,
    reportsTo: form.reportsTo || null,
    defaultEnvironmentId: changed("place") ? form.place || null : undefined,
    adapterType: kind && changed("kind") ? KINDS[kind].adapterType : undefined,
    adapterConfig,
    runtimeConfig: Object.keys(runtimeConfig).length > 0 ? runtimeConfig : undefined,
  };
}
