import { api, byId, reply } from "@/api/client";
import type { ModelProvider } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useToast } from "@/ui/Toasts";

/** Tries a provider again with the key that it has. */
export function useProviderCheck({ id, name }: ModelProvider, { inline = false } = {}) {
  const toast = useToast();
  return useAction(() => reply(api.POST("/api/model-providers/{id}/check", byId(id))), {
    inline,
    onDone: () => toast({ tone: "good", content: `“${name}” answers.` }),
  });
}

/** Whether trying again could help. The other problems leave no key to try. */
export function worthChecking({ problem }: ModelProvider): boolean {
  return problem === "key_refused" || problem === "no_credit";
}

export function wantsNewKey({ problem }: ModelProvider): boolean {
  return problem === "key_refused" || problem === "key_missing";
}
