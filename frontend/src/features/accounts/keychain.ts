import { useQuery, useQueryClient } from "@tanstack/react-query";
import { refresh } from "@/api/cache";
import { instanceQuery } from "@/api/queries";

/** Where secrets go, as the start of a sentence. It is undefined while they can go nowhere. */
export function useSafekeeping(): string | undefined {
  const keychain = useQuery(instanceQuery).data?.keychain;
  if (keychain?.state !== "ready") return undefined;
  return keychain.mode === "memory" ? "Held in memory until you quit" : "Kept in this computer’s keychain";
}

/** Returns a handler for a failed request. The keychain may be the cause, and then its fixes should appear. */
export function useKeychainSuspicion(): (error: unknown) => never {
  const client = useQueryClient();
  return (error) => {
    void refresh(client, ["instance"]);
    throw error;
  };
}
