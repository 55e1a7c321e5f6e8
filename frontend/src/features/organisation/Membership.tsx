import { ArrowLeftRight, Building2, Ellipsis, LogOut, RotateCw } from "lucide-react";
import type { Organisation } from "@/api/types";
import { Button, IconButton } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Menu, MenuItem } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { Time } from "@/ui/Time";
import { useSyncNow } from "./useSyncNow";

export type MembershipDialog = "sign-in" | "switch" | "sign-out";

const STANDINGS = {
  signed_out: "Signed out",
  choosing: "Not chosen yet",
  signed_in: "Signed in",
  refused: "Access refused",
  ended: "Sign-in ended",
};

/** Such as "member@example.com on work.example.com". */
export function describeMembership({ email, server }: Organisation): string {
  return [email, server].filter(Boolean).join(" on ");
}

function troubleOf({ status, refusal, lastRun }: Organisation): string | undefined {
  if (status === "choosing") return "Choose which organisation’s models to use.";
  if (status === "ended") return "Your sign-in is no longer in this computer’s keychain.";
  if (status === "refused") return `${refusal} Its keys were removed from this computer.`;
  return lastRun?.status === "failed" ? `${lastRun.message} Providers from earlier syncs stay in use.` : undefined;
}

interface Props {
  organisation: Organisation;
  onOpen: (dialog: MembershipDialog) => void;
}

/** Who is signed in and how the last sync went, as the first line of a list. */
export function Membership({ organisation, onOpen }: Props) {
  const { status, name, lastRun } = organisation;
  const sync = useSyncNow();
  const trouble = troubleOf(organisation);
  const member = status === "signed_in" || status === "refused";
  return (
    <li className="flex items-start gap-3 bg-sunken py-3 pr-3 pl-4">
      <Building2 className="mt-0.5 text-muted max-sm:hidden" />
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-56 space-y-0.5">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium sm:flex-nowrap">
            <Clipped>{name ?? "Your organisation"}</Clipped>{" "}
            <Badge tone={status === "signed_in" ? "good" : "warn"}>{STANDINGS[status]}</Badge>
          </p>
          <p className="text-muted wrap-anywhere">{describeMembership(organisation)}</p>
          {status === "signed_in" && (
            <p className="text-muted">
              {lastRun ? (
                <>
                  {lastRun.status === "failed" ? "Sync failed" : "Synced"} <Time at={lastRun.at} />
                </>
              ) : (
                "Syncing…"
              )}
            </p>
          )}
          {trouble && <p className="text-warn">{trouble}</p>}
          {status !== "signed_in" && (
            <Button size="small" onClick={() => onOpen("sign-in")} className="mt-1.5">
              {status === "choosing" ? "Choose an organisation" : "Sign in again"}
            </Button>
          )}
        </div>
        {member && (
          <Button size="small" icon={RotateCw} busy={sync.busy} onClick={() => sync.run()} className="sm:-mt-1">
            Sync now
          </Button>
        )}
      </div>
      <Menu trigger={<IconButton icon={Ellipsis} label="Actions for the organisation" className="-mt-1" />}>
        {member && (
          <MenuItem onSelect={() => onOpen("switch")}>
            <ArrowLeftRight /> Switch organisation…
          </MenuItem>
        )}
        <MenuItem danger onSelect={() => onOpen("sign-out")}>
          <LogOut /> Sign out…
        </MenuItem>
      </Menu>
    </li>
  );
}
