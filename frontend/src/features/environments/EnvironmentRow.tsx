import { Link } from "@tanstack/react-router";
import { ArchiveRestore, Ellipsis, Pencil, Star, Trash2 } from "lucide-react";
import { Fragment, useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Environment, Probe, SandboxProvider } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany, usePrefix, useStaff } from "@/features/company/context";
import { Button, IconButton } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { plural } from "@/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { EnvironmentDialog } from "./EnvironmentDialog";
import { describe, ICONS, kindOf } from "./kinds";
import { Leases, StuckMachines } from "./Leases";
import { inEnvironment } from "./queries";
import { RemoveDialog } from "./RemoveDialog";
import { Verdict } from "./Verdict";

const AGENTS_NAMED = 6;

export function EnvironmentRow({ environment, provider }: { environment: Environment; provider?: SandboxProvider }) {
  const { id, name, isDefault } = environment;
  const here = inEnvironment(id, useCompany().id);
  const kind = kindOf(environment);
  const Icon = ICONS[kind];
  const archived = environment.status === "archived";
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const [probe, setProbe] = useState<Probe>();

  const test = useAction(async (knownHosts?: string) => {
    setProbe(undefined);
    if (knownHosts) await reply(api.PATCH("/api/environments/{id}", { ...here, body: { config: { knownHosts } } }));
    setProbe(await reply(api.POST("/api/environments/{id}/probe", here)));
  });
  const makeDefault = useAction(() => reply(api.POST("/api/environments/{id}/default", byId(id))));
  const restore = useAction(() => reply(api.PATCH("/api/environments/{id}", { ...here, body: { status: "active" } })));

  function edit() {
    setProbe(undefined);
    setDialog("edit");
  }

  return (
    <li aria-label={name} className="space-y-2 pt-3 pr-3 pb-2 pl-4">
      <div className="flex items-start gap-3">
        <Icon className="mt-0.5 text-muted max-sm:hidden" />
        <div className="min-w-0 flex-1">
          <p className="flex items-center gap-2 font-medium">
            <Clipped>{name}</Clipped> {isDefault && <Badge>Default</Badge>} {archived && <Badge>Archived</Badge>}
          </p>
          <p className="mt-0.5 text-muted wrap-anywhere">{describe(environment, provider)}</p>
          <Users environment={environment} />
          {provider?.reason && <p className="text-warn">{provider.reason}</p>}
        </div>
        <div className="-mt-1 flex gap-1">
          {kind !== "plain" && (
            <Button size="small" aria-label={`Test ${name}`} busy={test.busy} onClick={() => test.run(undefined)}>
              Test
            </Button>
          )}
          <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
            <MenuItem onSelect={edit}>
              <Pencil /> Edit…
            </MenuItem>
            {archived && (
              <MenuItem onSelect={() => restore.run()}>
                <ArchiveRestore /> Restore
              </MenuItem>
            )}
            {!archived && !isDefault && (
              <MenuItem onSelect={() => makeDefault.run()}>
                <Star /> Make default
              </MenuItem>
            )}
            {kind !== "plain" && (
              <>
                <MenuSeparator />
                <MenuItem danger onSelect={() => setDialog("remove")}>
                  <Trash2 /> Remove…
                </MenuItem>
              </>
            )}
          </Menu>
        </div>
      </div>
      <div className="space-y-2 pr-1 sm:pl-7">
        {probe && <Verdict probe={probe} onTrust={test.run} onDismiss={() => setProbe(undefined)} />}
        {kind === "provided" && <StuckMachines environmentId={id} />}
        <Fold summary={<span className="text-soft">Latest runs</span>} className="-ml-2">
          <Leases environmentId={id} />
        </Fold>
      </div>
      {dialog === "edit" && (
        <EnvironmentDialog kind={kind} provider={provider} stored={environment} name={name} onClose={close} />
      )}
      {dialog === "remove" && <RemoveDialog environment={environment} onClose={close} />}
    </li>
  );
}

/** This company's agents that run there, by name or by default, and how many others name it. */
function Users({ environment: { id, isDefault, agents } }: { environment: Environment }) {
  const params = usePrefix();
  const company = useCompany();
  const own = useStaff().filter(({ defaultEnvironmentId: named }) => (named ? named === id : isDefault));
  const elsewhere = agents.filter(({ companyId }) => companyId !== company.id).length;
  if (own.length + elsewhere === 0) return <p className="text-muted">No agent of this company uses it.</p>;
  return (
    <p className="text-muted wrap-anywhere">
      Used by{" "}
      {own.slice(0, AGENTS_NAMED).map(({ urlKey, name }, index) => (
        <Fragment key={urlKey}>
          {index > 0 && ", "}
          <Link
            to="/$prefix/agents/$urlKey"
            params={{ ...params, urlKey }}
            search={{ tab: "settings" }}
            className="link"
          >
            <bdi>{name}</bdi>
          </Link>
        </Fragment>
      ))}
      {own.length > AGENTS_NAMED && ` and ${own.length - AGENTS_NAMED} more`}
      {elsewhere > 0 && `${own.length > 0 ? ", and " : ""}${plural(elsewhere, "agent")} outside this company`}
    </p>
  );
}
