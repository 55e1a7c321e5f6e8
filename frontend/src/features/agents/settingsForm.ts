import { isRecord, textOf } from "@/api/client";
import type { Account, Agent, AgentChange } from "@/api/types";
import { modelProgram } from "./programs";

/** An agent's settings as a form holds them: numbers are text, and empty means none. */
export interface SettingsForm {
  name: string;
  title: string;
  reportsTo: string;
  /** The account that it always uses, or empty for the default. */
  grantId: string;
  model: string;
  command: string;
  url: string;
  cwd: string;
  free: boolean;
  timeoutMinutes: string;
  timerMinutes: string;
}

type Settings = Pick<Agent, "name" | "title" | "reportsTo" | "adapterType" | "adapterConfig" | "runtimeConfig">;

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
  const text = (field: string) => textOf(config, field) ?? "";
  return {
    name: agent.name,
    title: agent.title ?? "",
    reportsTo: agent.reportsTo ?? "",
    grantId: textOf(agent.runtimeConfig.aiConnection, "grantId") ?? "",
    model: text("model"),
    command: text("command"),
    url: text("url"),
    cwd: text("cwd"),
    free: config[modelProgram(agent.adapterType)?.freedom ?? ""] === true,
    timeoutMinutes: minutes(config.timeoutSec),
    timerMinutes: heartbeat.enabled ? minutes(heartbeat.intervalSec) : "",
  };
}

function bindingOf({ adapterType }: Settings, account: Account | undefined) {
  const provider = modelProgram(adapterType)?.provider;
  if (!account) return { provider, method: "api_key", mode: "responsible_user" };
  return { provider, method: account.method, mode: "shared", connectionId: account.id, grantId: account.grantId };
}

/** The change that a form stands for. The server merges configs, so they hold only what was touched; null removes. */
export function toChange(agent: Settings, form: SettingsForm, accounts: Account[] = []): AgentChange {
  const before = toForm(agent);
  const changed = (field: keyof SettingsForm) => form[field] !== before[field];
  const adapterConfig: Record<string, unknown> = {};
  for (const field of ["model", "command", "url", "cwd"] as const) {
    if (changed(field)) adapterConfig[field] = form[field].trim() || null;
  }
  const freedom = modelProgram(agent.adapterType)?.freedom;
  if (freedom && changed("free")) adapterConfig[freedom] = form.free;
  if (changed("timeoutMinutes")) adapterConfig.timeoutSec = seconds(form.timeoutMinutes) || null;

  const intervalSec = seconds(form.timerMinutes);
  const runtimeConfig: Record<string, unknown> = {};
  if (changed("timerMinutes"))
    runtimeConfig.heartbeat = { ...heartbeatOf(agent), enabled: intervalSec > 0, intervalSec };
  const account = accounts.find(({ grantId }) => grantId === form.grantId);
  if (changed("grantId")) runtimeConfig.aiConnection = bindingOf(agent, account);
  return {
    name: form.name.trim(),
    title: form.title.trim() || null,
    reportsTo: form.reportsTo || null,
    adapterConfig,
    runtimeConfig: Object.keys(runtimeConfig).length > 0 ? runtimeConfig : undefined,
  };
}
