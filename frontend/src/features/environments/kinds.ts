import { Cloud, Laptop, Server, ShieldCheck } from "lucide-react";
import { textOf } from "@/api/client";
import type { Environment, SandboxProvider } from "@/api/types";
import { plural } from "@/ui/format";

/** A `provided` environment's machines are made by a plugin, and cost money. */
export type Kind = "plain" | "sandbox" | "ssh" | "provided";

/** The provider of the sandbox that is built in. */
export const THIS_COMPUTER = "local";

export const SSH_PORT = 22;

export const ICONS = { plain: Laptop, sandbox: ShieldCheck, ssh: Server, provided: Cloud };

export const PURPOSES: Record<Kind, string> = {
  plain: "Agents work as you, and can reach whatever you can.",
  sandbox: "Agents change only their own folders, and can’t reach your credentials.",
  ssh: "Agents work on another computer. Your provider keys stay on this one.",
  provided: "Agents work on rented machines. Your provider keys stay on this computer.",
};

type Settings = Pick<Environment, "driver" | "config">;

export function kindOf({ driver, config }: Settings): Kind {
  if (driver === "local") return "plain";
  if (driver === "ssh") return "ssh";
  return driver === "sandbox" && config.provider === THIS_COMPUTER ? "sandbox" : "provided";
}

export const isRemote = (kind: Kind) => kind === "ssh" || kind === "provided";

export function providerOf({ driver, config }: Settings, providers: SandboxProvider[] = []) {
  return driver === "sandbox" ? providers.find(({ provider }) => provider === config.provider) : undefined;
}

export function foldersIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((folder) => typeof folder === "string") : [];
}

function addressOf({ username, host, port = SSH_PORT }: Environment["config"]): string {
  return `${username}@${host}${port === SSH_PORT ? "" : `:${port}`}`;
}

/** An environment's kind and its main settings, in a line. */
export function describe(environment: Environment, provider?: SandboxProvider): string {
  const { config } = environment;
  switch (kindOf(environment)) {
    case "plain":
      return "This computer, with no sandbox";
    case "sandbox": {
      const added = foldersIn(config.readableFolders).length + foldersIn(config.writableFolders).length;
      return `A sandbox on this computer${added > 0 ? ` · ${plural(added, "extra folder")}` : ""}`;
    }
    case "ssh":
      return `SSH · ${addressOf(config)} · ${environment.hasKey ? "key in the keychain" : "your ssh-agent"}`;
    case "provided": {
      const name = provider?.displayName ?? textOf(config, "provider") ?? textOf(config, "driverKey") ?? "A plugin";
      return `${name} · ${config.reuseLease ? "machines are kept between runs" : "a new machine for each run"}`;
    }
  }
}

/** `wanted`, or the first numbered form of it that no environment has. */
export function freeName(wanted: string, environments: Pick<Environment, "name">[]): string {
  const taken = new Set(environments.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted} ${number}`;
  return name;
}
