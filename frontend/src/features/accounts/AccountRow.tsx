import { Ellipsis, KeyRound, LogIn, Pencil, RotateCw, Star, Trash2, UserRoundCheck } from "lucide-react";
import { useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { RenewAccount } from "@/features/connections/RenewAccount";
import { Button, buttonLook, IconButton } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Confirm, Dialog } from "@/ui/Dialog";
import { plural } from "@/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { AccountDialog } from "./AccountDialog";
import { describeAccount, PROVIDERS, providerName } from "./providers";
import { useKeyCheck } from "./useKeyCheck";

export function AccountRow({ account }: { account: Account }) {
  const company = useCompany();
  const [dialog, setDialog] = useState<"renew" | "edit" | "leases" | "remove">();
  const close = () => setDialog(undefined);
  const { id, grantId, name, maxLeases, leasesInUse } = account;
  const hasKey = account.method === "api_key";
  // While this computer's own sign-in works, it is the vendor program's to renew.
  const renewable = account.signIn !== "computer" || account.status === "needs_attention";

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
    <li className="flex items-start gap-3 py-3 pr-3 pl-4">
      {hasKey ? (
        <KeyRound className="mt-0.5 text-muted max-sm:hidden" />
      ) : (
        <UserRoundCheck className="mt-0.5 text-muted max-sm:hidden" />
      )}
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium sm:flex-nowrap">
          <Clipped>{name}</Clipped> {account.isDefault && <Badge>Default</Badge>}{" "}
          {account.status === "connected" ? (
            <Badge tone="good">Connected</Badge>
          ) : (
            <Badge tone="warn">Needs attention</Badge>
          )}
        </p>
        <p className="mt-0.5 text-muted">{describeAccount(account)}</p>
        {maxLeases !== null && account.status === "connected" && (
          <p className="text-muted">
            {leasesInUse} of {plural(maxLeases, "lease")} in use. Each run holds one.{" "}
            <button
              type="button"
              aria-label={`Change the leases of ${name}`}
              onClick={() => setDialog("leases")}
              className="link"
            >
              Change
            </button>
          </p>
        )}
        {account.statusReason && (
          <>
            <p className="text-warn">{account.statusReason}</p>
            <div className="mt-2 flex flex-wrap gap-2">
              {account.problem === "no_credit" ? (
                <>
                  <a
                    href={PROVIDERS[account.provider].billingPage}
                    target="_blank"
                    rel="noreferrer"
                    className={buttonLook({ size: "small" })}
                  >
                    Add credit
                  </a>
                  <Button size="small" busy={check.busy} onClick={() => check.run()}>
                    Try again
                  </Button>
                </>
              ) : (
                <Button size="small" onClick={() => setDialog("renew")}>
                  {hasKey ? "Replace the key" : "Sign in again"}
                </Button>
              )}
            </div>
          </>
        )}
      </div>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} className="-mt-1" />}>
        <MenuItem onSelect={() => setDialog("edit")}>
          <Pencil /> Edit…
        </MenuItem>
        {renewable && (
          <MenuItem onSelect={() => setDialog("renew")}>
            {hasKey ? <KeyRound /> : <LogIn />} {hasKey ? "Replace the key…" : "Sign in again…"}
          </MenuItem>
        )}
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
      {(dialog === "edit" || dialog === "leases") && (
        <AccountDialog account={account} atLeases={dialog === "leases"} onClose={close} />
      )}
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
