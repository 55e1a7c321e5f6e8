import { QueryClient } from "@tanstack/react-query";

/** Every query key starts with a topic, and live events say which topics are out of date. */
export const RECORD_TOPICS = [
  "accounts",
  "activity",
  "agents",
  "approvals",
  "backups",
  "companies",
  "costs",
  "environments",
  "instance",
  "labels",
  "models",
  "organisation",
  "plugins",
  "projects",
  "routines",
  "runs",
  "secrets",
  "tasks",
  "trial",
] as const;

export type TopicKey = readonly [
  (typeof RECORD_TOPICS)[number] | "transcript" | "log" | "sign-in" | "export" | "disk" | "patch" | "health",
  ...unknown[],
];

declare module "@tanstack/react-query" {
  interface Register {
    queryKey: TopicKey;
  }
}

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // Live events replace polling, and the instance is on this computer, so being offline changes nothing.
      queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
}

/** Loads again whatever is on screen under `queryKey`, and marks the rest for when it is next shown. */
export async function refresh(client: QueryClient, queryKey: TopicKey): Promise<void> {
  // A first load cannot be restarted, and its reply may be older than the change.
  const loading = client.getQueryCache().findAll({ queryKey, fetchStatus: "fetching" });
  await Promise.allSettled(loading.map((query) => query.promise));
  await client.invalidateQueries({ queryKey }, { cancelRefetch: false });
}

const INSTANCE_PATIENCE_MS = 400;

export async function refreshRecords(client: QueryClient): Promise<void> {
  // The instance's record asks the keychain, and one that hangs must not slow every change down.
  const patience = new Promise((resolve) => setTimeout(resolve, INSTANCE_PATIENCE_MS));
  await Promise.all(
    RECORD_TOPICS.map((topic) => {
      const refreshed = refresh(client, [topic]);
      return topic === "instance" ? Promise.race([refreshed, patience]) : refreshed;
    }),
  );
}
