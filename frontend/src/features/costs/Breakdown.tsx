import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { asVendor } from "@/features/accounts/providers";
import type { CostLine } from "@/features/budgets/queries";
import { useAgent, usePrefix } from "@/features/company/context";
import { useProviderNames } from "@/features/providers/useProviderNames";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { capitalised } from "@/ui/format";
import { Badge } from "@/ui/marks";
import type { Measure } from "./measures";

export type Noun = "agent" | "project" | "model" | "task";

const FIRST_ROWS = 5;

interface Props {
  by: Noun;
  lines: CostLine[];
  /** The period's whole, of which each line is a share. */
  total: number;
  measure: Measure;
  action: ReactNode;
}

/** A bar chart that is also a table. */
export function Breakdown({ by, lines, total, measure, action }: Props) {
  const [all, setAll] = useState(false);
  const ranked = lines.filter((line) => measure.of(line) > 0).sort((a, b) => measure.of(b) - measure.of(a));
  return (
    <div className="card min-w-0 p-4 pt-3">
      <div className="mb-1 flex items-center justify-between">
        <h3 className="font-medium">By {by}</h3>
        {action}
      </div>
      <table aria-label={`${measure.label} by ${by}`} className="w-full">
        <thead className="sr-only">
          <tr>
            <th scope="col">{capitalised(by)}</th>
            <th scope="col">{measure.label}</th>
          </tr>
        </thead>
        <tbody>
          {(all ? ranked : ranked.slice(0, FIRST_ROWS)).map((line) => (
            <tr key={[line.agentId, line.projectId, line.issueId, line.provider, line.model].join()}>
              <th scope="row" className="w-full max-w-0 pt-2 text-left font-normal">
                <Name by={by} line={line} />
                <div aria-hidden className="mt-1 h-1 rounded-full bg-hover">
                  <div
                    style={{ width: `${(measure.of(line) / total) * 100}%` }}
                    className="h-full min-w-1 rounded-full bg-accent forced-colors:bg-[CanvasText]"
                  />
                </div>
              </th>
              <td className="pt-2 pl-4 text-right align-top whitespace-nowrap tabular-nums">
                {measure.format(measure.of(line))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {ranked.length > FIRST_ROWS && (
        <Button
          size="small"
          variant="ghost"
          aria-expanded={all}
          onClick={() => setAll(!all)}
          className="mt-2 -mb-2 -ml-2.5"
        >
          {all ? "Show fewer" : `Show ${ranked.length - FIRST_ROWS} more`}
        </Button>
      )}
    </div>
  );
}

const nameLook = "flex min-w-0 items-center gap-2";
const linkLook = `${nameLook} rounded-xs hover:underline`;

function Name({ by, line }: { by: Noun; line: CostLine }) {
  const params = usePrefix();
  const agent = useAgent(line.agentId);
  if (agent) {
    return (
      <Link to="/$prefix/agents/$urlKey" params={{ ...params, urlKey: agent.urlKey }} className={linkLook}>
        <Clipped>{agent.name}</Clipped>
      </Link>
    );
  }
  if (line.issueIdentifier) {
    return (
      <Link
        to="/$prefix/issues/$identifier"
        params={{ ...params, identifier: line.issueIdentifier }}
        className={linkLook}
      >
        <span className="shrink-0 text-muted">{line.issueIdentifier}</span> <Clipped>{line.issueTitle}</Clipped>
      </Link>
    );
  }
  const name = line.agentName ?? line.projectName ?? line.model;
  if (name) {
    return (
      <span className={nameLook}>
        <Clipped>{name}</Clipped>
        {by === "model" && line.provider && !asVendor(line.provider) && <Via provider={line.provider} />}
        {by === "model" && line.unknownModel && <Badge tone="warn">Price unknown</Badge>}
      </span>
    );
  }
  const deleted = line.agentId ?? line.projectId ?? line.issueId;
  return (
    <span className="text-muted">
      {by === "model" ? "Unnamed" : deleted ? "Deleted" : "No"} {by}
    </span>
  );
}

/** Several providers can offer one model. A vendor's own go without saying. */
function Via({ provider }: { provider: string }) {
  const name = useProviderNames()(provider);
  return (
    <bdi title={name} className="max-w-2/5 shrink-0 truncate text-muted">
      {name}
    </bdi>
  );
}
