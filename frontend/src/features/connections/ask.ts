import { textOf } from "@/api/client";
import type { Card } from "@/api/types";
import { asProvider, providerName } from "@/features/accounts/providers";

/** Which agent a connection card speaks for, the name of the provider that it wants, and whether that takes an account. */
export function askOf({ payload }: Card): { agent: string; provider: string; account: boolean } {
  const id = textOf(payload, "serviceSlug") ?? "";
  return {
    agent: textOf(payload, "requestingAgentName") ?? "The agent",
    provider: textOf(payload, "serviceName") ?? providerName(id),
    account: !!asProvider(id),
  };
}
