import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Check, ChevronDown, PackageOpen, Plus } from "lucide-react";
import { companiesQuery } from "@/api/queries";
import { Clipped } from "@/ui/Clipped";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Avatar, Badge } from "@/ui/marks";
import { switchable } from "./choose";
import { useCompany } from "./context";

export function CompanySwitcher() {
  const current = useCompany();
  const companies = switchable(useQuery(companiesQuery).data ?? [], current);
  const navigate = useNavigate();
  return (
    <Menu
      align="start"
      trigger={
        <button
          type="button"
          title="Switch company"
          className="flex h-9 w-full items-center gap-2 rounded-md px-1.5 font-semibold hover:bg-pressed aria-expanded:bg-pressed"
        >
          <Avatar name={current.name} size="medium" square />
          <Clipped>{current.name}</Clipped>
          <ChevronDown className="size-3.5 text-muted" />
        </button>
      }
    >
      {companies.map(({ id, name, issuePrefix, simulated, status }) => (
        <MenuItem key={id} onSelect={() => navigate({ to: "/$prefix", params: { prefix: issuePrefix } })}>
          <Avatar name={name} square />
          <Clipped className="flex-1">{name}</Clipped>
          {simulated && <Badge tone="accent">Simulated</Badge>}
          {!simulated && status === "archived" && <Badge>Archived</Badge>}
          {id === current.id && <Check />}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem onSelect={() => navigate({ to: "/new-company" })}>
        <Plus /> New company
      </MenuItem>
      <MenuItem onSelect={() => navigate({ to: "/import" })}>
        <PackageOpen /> Import a company
      </MenuItem>
    </Menu>
  );
}
