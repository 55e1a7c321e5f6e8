import { api, reply } from "@/api/client";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useToast } from "@/ui/Toasts";
import { providerName } from "./providers";

/** Tries an account's stored key again, as after topping up its balance. */
export function useKeyCheck({ id, companyId, provider, name }: Account, { inline = false } = {}) {
  const toast = useToast();
  const params = { path: { companyId, id } };
  return useAction(() => reply(api.POST("/api/companies/{companyId}/ai-connections/{id}/check", { params })), {
    inline,
    onDone: () => toast({ tone: "good", content: `${providerName(provider)} accepts the key of “${name}”.` }),
  });
}
