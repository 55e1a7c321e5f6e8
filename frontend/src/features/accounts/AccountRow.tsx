import { Ellipsis, KeyRound, RotateCw, Star, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { IconButton } from "@/ui/Button";
import { Confirm, Dialog } from "@/ui/Dialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { KeyForm } from "./KeyForm";
import { asProvider, providerName } from "./providers";
import { useKeyCheck } from "./useKeyCheck";

export function AccountRow({ account }: { account: Account }) {
  const company = useCompany();
  const [dialog, setDialog] = useState<"replace" | "remove">();
  const close = () => setDialog(undefined);
  const { id, grantId, name } = account;
  const provider = asProvider(account.provider);

  const makeDefault = useAction(() =>
    reply(
      api.PUT("/api/companies/{companyId}/ai-connections/default", { ...inCompany(company.id), body: { grantId } }),
    ),
  );
  const check = useKeyCheck(account);
  const remove = useAction(
    () => reply(api.DELETE("/api/tool-connections/{id}/grants/{grantId}", { params: { path: { id, grantId } } })),
    { inline: true, onDone: close },
  );

  return (
    <li className="flex items-center gap-3 py-3 pr-3 pl-4">
      <KeyRound className="text-muted" />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2 font-medium">
          <span className="truncate">{name}</span> {account.isDefault && <Badge>Default</Badge>}
        </p>
        <p className="text-muted">
          {providerName(account.provider)} API key{account.keyHint && ` ending in ${account.keyHint}`}
        </p>
        {account.statusReason && <p className="text-warn">{account.statusReason}</p>}
      </div>
      {account.status === "connected" ? (
        <Badge tone="good">Connected</Badge>
      ) : (
        <Badge tone="warn">Needs attention</Badge>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem onSelect={() => setDialog("replace")}>
          <KeyRound /> Replace the key…
        </MenuItem>
        <MenuItem onSelect={() => check.run()}>
          <RotateCw /> Check the key
        </MenuItem>
        {!account.isDefault && (
          <MenuItem onSelect={() => makeDefault.run()}>
            <Star /> Make default
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog("remove")}>
          <Trash2 /> Remove…
        </MenuItem>
      </Menu>
      {dialog === "replace" && provider && (
        <Dialog title={`Replace the key of ${name}`} onClose={close}>
          <KeyForm provider={provider} replacing={account} autoFocus onConnected={close} onCancel={close} />
        </Dialog>
      )}
      {dialog === "remove" && (
        <Confirm title={`Remove ${name}?`} verb="Remove account" action={remove} onClose={close}>
          Its key is deleted from this computer, and tasks that need it will wait for another account. The key itself
          stays valid with {providerName(account.provider)}.
        </Confirm>
      )}
    </li>
  );
}
