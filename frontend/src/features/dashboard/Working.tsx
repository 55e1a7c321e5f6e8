import { Link } from "@tanstack/react-router";
import type { components } from "@/api/schema";
import { useAgent, usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { dollars } from "@/ui/format";
import { Avatar, Badge, Pulse } from "@/ui/marks";
import { List } from "@/ui/Page";
import { Nothing } from "@/ui/states";
import { Stopwatch } from "@/ui/Time";

type WorkingRun = components["schemas"]["WorkingRun"];

/** Who is working on what, for how long, and at what cost so far. A run that waits for the user says so. */
export function Working({ runs }: { runs: WorkingRun[] }) {
  if (runs.length === 0) return <Nothing>No agent is working right now.</Nothing>;
  return (
    <List>
      {runs.map((run) => (
        <li key={run.id}>
          <Row run={run} />
        </li>
      ))}
    </List>
  );
}

function Row({ run }: { run: WorkingRun }) {
  const { name = "An agent", urlKey = run.agentId } = useAgent(run.agentId) ?? {};
  const params = usePrefix();
  const content = (
    <>
      <Avatar name={name} />
      <Clipped className="w-16 shrink-0 font-medium sm:w-28">{name}</Clipped>
      {run.identifier && <span className="shrink-0 text-muted max-sm:hidden">{run.identifier}</span>}
      <Clipped className="flex-1">{run.title ?? "Looking for work"}</Clipped>
      {run.costUsd > 0 && <span className="text-xs text-muted tabular-nums max-sm:hidden">{dollars(run.costUsd)}</span>}
      {run.awaitsPermission ? (
        <Badge tone="warn">Needs permission</Badge>
      ) : (
        <span className="flex min-w-18 items-center justify-end gap-2 text-xs text-soft">
          <Pulse /> {run.startedAt && <Stopwatch since={run.startedAt} />}
        </span>
      )}
    </>
  );
  return run.identifier ? (
    <Link to="/$prefix/issues/$identifier" params={{ ...params, identifier: run.identifier }} className="row">
      {content}
    </Link>
  ) : (
    <Link to="/$prefix/agents/$urlKey/runs/$runId" params={{ ...params, urlKey, runId: run.id }} className="row">
      {content}
    </Link>
  );
}
