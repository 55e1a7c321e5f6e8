import { Badge, type BadgeTone } from "@/ui/marks";
import type { Plugin } from "./queries";

const STATES = {
  running: { label: "Running", tone: "good" },
  starting: { label: "Starting", tone: "plain" },
  restarting: { label: "Restarting", tone: "warn" },
  stopped: { label: "Stopped", tone: "bad" },
  off: { label: "Turned off", tone: "plain" },
  asking: { label: "Asks for more", tone: "warn" },
  removed: { label: "Removed", tone: "plain" },
} satisfies Record<string, { label: string; tone: BadgeTone }>;

/** The record's status and the worker's, as one. */
export function stateOf({ status, worker }: Plugin): keyof typeof STATES {
  if (status === "disabled") return "off";
  if (status === "uninstalled") return "removed";
  if (worker.status === "running") return "running";
  if (status === "error") return "stopped";
  if (status === "upgrade_pending") return "asking";
  return worker.status === "backoff" || worker.consecutiveCrashes > 0 ? "restarting" : "starting";
}

/** Why a plugin that should be running is not. */
export function troubleOf(plugin: Plugin): string | null {
  const state = stateOf(plugin);
  if (state === "restarting") return plugin.worker.lastCrash;
  return state === "stopped" ? plugin.lastError : null;
}

export function Standing({ plugin }: { plugin: Plugin }) {
  const { label, tone } = STATES[stateOf(plugin)];
  return <Badge tone={tone}>{label}</Badge>;
}
