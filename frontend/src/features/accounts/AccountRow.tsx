import { Ellipsis, KeyRound, LogIn, Pencil, RotateCw, Star, Trash2, UserRoundCheck } from "lucide-react";
import { useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { RenewAccount } from "@/features/connections/RenewAccount";
import { IconButton } from "@/ui/Button";
import { Confirm, Dialog } from "@/ui/Dialog";
import { plural } from "@/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { AccountDialog } from "./AccountDialog";
import { describeAccount, providerName } from "./providers";
import { useKeyCheck } from "./useKeyCheck";

export function AccountRow({ account }: { account: Account }) {
  const company = useCompany();
  const [dialog, setDialog] = useState<"renew" | "edit" | "remove">();
  const close = () => setDialog(undefined);
  const { id, grantId, name, maxLeases, leasesInUse } = account;
  const hasKey = account.method === "api_key";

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
      {hasKey ? (
        <KeyRound className="text-muted max-sm:hidden" />
      ) : (
        <UserRoundCheck className="text-muted max-sm:hidden" />
      )}
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium">
          <span className="truncate">{name}</span> {account.isDefault && <Badge>Default</Badge>}{" "}
          {account.status === "connected" ? (
            <Badge tone="good">Connected</Badge>
          ) : (
            <Badge tone="warn">Needs attention</Badge>
          )}
        </p>
        <p className="mt-0.5 text-muted">{describeAccount(account)}</p>
        {maxLeases !== null && (
          <p className="text-muted">
            {leasesInUse} of {plural(maxLeases, "lease")} in use. Each run holds one.{" "}
            <button
              type="button"
              aria-label={`Change the leases of ${name}`}
              onClick={() => setDialog("edit")}
              className="link"
            >
              Change
            </button>
          </p>
        )}
        {account.statusReason && (
          <p className="text-warn">
            {account.statusReason}{" "}
            <button
              type="button"
              onClick={() => (account.problem === "no_credit" ? check.run() : setDialog("renew"))}
              className="link"
            >
              {account.problem === "no_credit" ? "Try again" : hasKey ? "Replace the key" : "Sign in again"}
            </button>
          </p>
        )}
      </div>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem onSelect={() => setDialog("edit")}>
          <Pencil /> Edit…
        </MenuItem>
        <MenuItem onSelect={() => setDialog("renew")}>
          {hasKey ? <KeyRound /> : <LogIn />} {hasKey ? "Replace the key…" : "Sign in again…"}
        </MenuItem>
        {hasKey && (
          <MenuItem onSelect={() => check.run()}>
            <RotateCw /> Check the key
          </MenuItem>
        )}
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
      {dialog === "edit" && <AccountDialog account={account} onClose={close} />}
      {dialog === "renew" && (
        <Dialog title={hasKey ? "Replace the key" : "Sign in again"} frame="medium" onClose={close}>
          <RenewAccount account={account} onClose={close} />
        </Dialog>
      )}
      {dialog === "remove" && (
        <Confirm title={`Remove ${name}?`} verb="Remove account" action={remove} onClose={close}>
          Runs that use it are stopped, and tasks that need it will wait for another account.{" "}
          {account.signIn === "computer"
            ? "This computer stays signed in."
            : `Unless another company uses it, its ${hasKey ? "key" : "sign-in"} is deleted from this computer.`}
          {hasKey && ` The key itself stays valid with ${providerName(account.provider)}.`}
        </Confirm>
      )}
    </li>
  );
}
