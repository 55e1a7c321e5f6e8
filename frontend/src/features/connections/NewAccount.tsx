import { useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import { accountListQuery } from "@/api/queries";
import type { Account } from "@/api/types";
import { ProviderChoice } from "@/features/accounts/ProviderChoice";
import type { Provider } from "@/features/accounts/providers";
import { useCompany } from "@/features/company/context";
import { useDraft } from "@/ui/drafts";
import { ConnectFlow } from "./ConnectFlow";

interface Props {
  named?: boolean;
  /** Called once there is an account, or the user has given up. */
  onClose?: () => void;
}

/** The connect flow outside a task, where the provider is the user's to choose. */
export function NewAccount({ named, onClose }: Props) {
  const companyId = useCompany().id;
  const choice = useDraft(`new-account:${companyId}`, { provider: "anthropic" as Provider });
  const { provider } = choice.value;
  const available = useQuery(accountListQuery(companyId)).data?.available ?? [];
  const reuse = ({ id }: Account) =>
    reply(api.POST("/api/companies/{companyId}/ai-connections/{id}/grant", { params: { path: { companyId, id } } }));
  return (
    <div className="space-y-5">
      <ProviderChoice value={provider} onChange={(next) => choice.change({ provider: next })} />
      <ConnectFlow
        key={provider}
        provider={provider}
        existing={available.filter((account) => account.provider === provider)}
        onChoose={reuse}
        named={named}
        onConnected={() => {
          choice.clear();
          onClose?.();
        }}
        onCancel={onClose}
      />
    </div>
  );
}
