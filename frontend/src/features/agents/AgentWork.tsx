import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import { useState } from "react";
import { agentRunsQuery, spendByAgentQuery } from "@/api/queries";
import { openTasksQuery } from "@/api/tasks";
import type { Agent, Run } from "@/api/types";
import { usePrefix } from "@/features/company/context";
import { causeOf, lengthOf, spendOf, stateOf, taskTitleOf } from "@/features/runs/facts";
import { TaskRows } from "@/features/tasks/TaskRows";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { compactNumber, dollars } from "@/ui/format";
import { Badge } from "@/ui/marks";
import { Figures, List, Section } from "@/ui/Page";
import { Failure, Loaded, Loading, Nothing } from "@/ui/states";
import { Time } from "@/ui/Time";

const FIRST_RUNS = 20;
const MOST_RUNS = 1000;

export function AgentWork({ agent }: { agent: Agent }) {
  const [limit, setLimit] = useState(FIRST_RUNS);
  const runs = useQuery({ ...agentRunsQuery(agent.companyId, agent.id, limit), placeholderData: keepPreviousData });
  const tasks = useQuery(openTasksQuery(agent.companyId, { assigneeAgentId: agent.id }));
  const spend = useQuery(spendByAgentQuery(agent.companyId));
  const former = agent.status === "terminated";
  const parts = [spend, tasks, runs];
  if (parts.every(({ data }) => data === undefined)) {
    const error = spend.error ?? tasks.error ?? runs.error;
    const retry = () => parts.map((part) => part.refetch());
    return error ? <Failure what="this agent’s work" error={error} onRetry={retry} /> : <Loading />;
  }
  return (
    <>
      <Loaded query={spend} what="the spend">
        {(rows) => {
          const row = rows.find(({ agentId }) => agentId === agent.id);
          return (
            <Figures
              figures={{
                "Spent this month": dollars(agent.spentMonthlyCents / 100),
                "Spent in all": dollars(row?.costUsd ?? 0),
                "Tokens read": compactNumber(row ? row.inputTokens + row.cachedInputTokens + row.cacheWriteTokens : 0),
                "Tokens written": compactNumber(row?.outputTokens ?? 0),
              }}
            />
          );
        }}
      </Loaded>
      <Section title="Open tasks">
        <Loaded query={tasks} what="the tasks">
          {(all) => (
            <TaskRows tasks={all} empty={former ? "It left no task open." : `${agent.name} has nothing to do.`} />
          )}
        </Loaded>
      </Section>
      <Section title="Runs">
        <Loaded query={runs} what="the runs">
          {(all) =>
            all.length === 0 ? (
              <Nothing>
                <bdi>{agent.name}</bdi> {former ? "never ran" : "hasn’t run yet"}.
              </Nothing>
            ) : (
              <List>
                {all.map((run) => (
                  <RunRow key={run.id} run={run} urlKey={agent.urlKey} />
                ))}
              </List>
            )
          }
        </Loaded>
        {runs.data?.length === limit && limit < MOST_RUNS && (
          <Button size="small" onClick={() => setLimit(Math.min(limit * 4, MOST_RUNS))}>
            Show older runs
          </Button>
        )}
      </Section>
    </>
  );
}

function RunRow({ run, urlKey }: { run: Run; urlKey: string }) {
  const { label, tone } = stateOf(run);
  const title = taskTitleOf(run);
  return (
    <li>
      <Link
        to="/$prefix/agents/$urlKey/runs/$runId"
        params={{ ...usePrefix(), urlKey, runId: run.id }}
        className="row tabular-nums"
      >
        <span className="flex min-w-22 shrink-0">
          <Badge tone={tone}>{label}</Badge>
        </span>
        <span className="flex min-w-0 flex-1 gap-2 normal-nums">
          <Clipped className="font-medium empty:hidden">{title}</Clipped>
          <span className={clsx("text-muted", title ? "shrink-0 max-lg:hidden" : "truncate")}>{causeOf(run)}</span>
        </span>
        <span className="text-muted max-sm:hidden">{lengthOf(run)}</span>
        <span className="min-w-14 text-right text-muted max-sm:hidden">{spendOf(run)}</span>
        <Time at={run.createdAt} className="min-w-14 text-right text-xs text-muted" />
      </Link>
    </li>
  );
}
