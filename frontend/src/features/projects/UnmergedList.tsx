import { Link } from "@tanstack/react-router";
import { GitBranch } from "lucide-react";
import type { components } from "@/api/schema";
import { usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { List } from "@/ui/Page";

export function UnmergedList({ tasks }: { tasks: components["schemas"]["UnmergedTask"][] }) {
  const params = usePrefix();
  return (
    <List>
      {tasks.map(({ id, identifier, title }) => (
        <li key={id}>
          <Link to="/$prefix/issues/$identifier" params={{ ...params, identifier }} className="row">
            <GitBranch className="text-muted" />
            <span className="shrink-0 text-muted tabular-nums">{identifier}</span>
            <Clipped>{title}</Clipped>
          </Link>
        </li>
      ))}
    </List>
  );
}
