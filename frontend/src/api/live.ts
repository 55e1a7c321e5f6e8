import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { startOverIfRestored } from "@/features/backups/restored";
import { RECORD_TOPICS, refresh, type TopicKey } from "./cache";

export interface LiveEvent {
  type: string;
  payload: { entityType?: string; runId?: string; pluginKey?: string };
}

type Topic = TopicKey[0];

const TOPICS_OF_EVENT: Record<string, Topic[]> = {
  "agent.status": ["agents"],
  "backups.updated": ["backups"],
  "company.deleted": ["companies"],
  "cost.booked": ["costs", "runs", "tasks", "agents", "companies"],
  "environment.updated": ["environments"],
  "events.missed": [...RECORD_TOPICS, "transcript", "log", "sign-in", "disk"],
  "heartbeat.run.queued": ["runs", "tasks"],
  "heartbeat.run.status": ["disk", "runs", "tasks", "agents", "costs", "accounts", "companies"],
  "instance.updated": ["instance", "accounts", "costs", "models", "routines"],
  "issue.wait": ["tasks", "companies"],
  "issue.worktree": ["disk", "tasks", "companies"],
  "models.updated": ["models", "organisation", "accounts", "costs"],
  "organisation.synced": ["organisation", "models"],
  "plugin.updated": ["plugins"],
  "routine.updated": ["routines"],
  "run_logs.pruned": ["runs", "tasks"],
  "trial.updated": ["trial"],
};

const TOPICS_OF_ENTITY: Record<string, Topic[]> = {
  issue: ["activity", "companies", "projects", "tasks", "routines"],
  project: ["activity", "projects", "tasks", "routines"],
};

const BURST_MS = 60;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

/** The queries that an event leaves out of date. */
function outdatedBy({ type, payload }: LiveEvent): TopicKey[] {
  const { runId = "", entityType = "" } = payload;
  if (type === "heartbeat.run.output") return (["transcript", "log"] as const).map((topic) => [topic, runId]);
  if (type === "plugin.logged") return [["log", "plugin", payload.pluginKey]];
  if (type === "sign_in.updated") return [["sign-in", "attempt"]];
  const topics = type === "activity.logged" ? (TOPICS_OF_ENTITY[entityType] ?? RECORD_TOPICS) : TOPICS_OF_EVENT[type];
  return (topics ?? []).map((topic) => [topic]);
}

/** Returns a function that keeps the cache current. A burst of events causes one round of requests. */
export function createListener(client: QueryClient): (event: LiveEvent) => void {
  const outdated = new Map<string, TopicKey>();
  let draining = false;

  async function drain() {
    draining = true;
    while (outdated.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, BURST_MS));
      const keys = [...outdated.values()];
      outdated.clear();
      await Promise.all(keys.map((key) => refresh(client, key)));
    }
    draining = false;
  }

  return (event) => {
    for (const key of outdatedBy(event)) outdated.set(key.join(), key);
    if (!draining) void drain();
  };
}

/** The event that the cache is known to be current with, until a socket takes over. */
let readAfter: number | undefined;

/** Lets the first screen draw before its socket is open, since the socket is told if it has missed anything. */
export function resumeEventsAfter(lastEvent: number): void {
  readAfter = lastEvent;
}

export type Connection = "connecting" | "live" | "lost";

/**
 * Holds the page's one WebSocket. Events are not replayed, so everything is loaded again after a gap.
 * With no company, it hears only what concerns the whole instance.
 */
export function useLiveEvents(companyId?: string): Connection {
  const client = useQueryClient();
  const [connection, setConnection] = useState<Connection>(readAfter === undefined ? "connecting" : "live");

  useEffect(() => {
    const listen = createListener(client);
    let socket: WebSocket;
    let retry: ReturnType<typeof setTimeout>;
    let failures = 0;

    function connect() {
      const scope = companyId ? `/companies/${companyId}` : "";
      const after = readAfter === undefined ? "" : `&after=${readAfter}`;
      readAfter = undefined;
      socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api${scope}/events/ws?output=brief${after}`);
      socket.onmessage = (message) => listen(JSON.parse(message.data));
      socket.onopen = () => {
        if (failures > 0) void startOverIfRestored().then(() => client.invalidateQueries());
        failures = 0;
        setConnection("live");
      };
      socket.onclose = () => {
        setConnection("lost");
        void startOverIfRestored();
        retry = setTimeout(connect, Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
      };
    }

    connect();
    return () => {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
      void client.invalidateQueries({ refetchType: "none" });
    };
  }, [client, companyId]);

  return connection;
}
