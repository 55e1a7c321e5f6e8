import { textOf } from "@/api/client";
import type { Card } from "@/api/types";

/** Which agent a connection card speaks for, and which provider's account it wants. */
export function askOf({ payload }: Card): { agent: string; provider: string } {
  return {
    agent: textOf(payload, "requestingAgentName") ?? "The agent",
    provider: textOf(payload, "serviceSlug") ?? "",
  };
}
