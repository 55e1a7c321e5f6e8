import { Link } from "@tanstack/react-router";
import { Bot, Plus } from "lucide-react";
import type { Agent } from "@/api/types";
import { useAgent, useAgents, usePrefix } from "@/features/company/context";
import { buttonLook } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { dollars } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { Column, List, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { AgentStatus } from "./AgentStatus";
import { Byline } from "./Byline";
import { programName } from "./programs";
import { jobOf } from "./roles";

export function AgentsPage() {
  const params = usePrefix();
  return (
    <Page
      title="Agents"
      actions={
        <Link to="/$prefix/new-agent" params={params} className={buttonLook({ size: "small" })}>
          <Plus /> Hire an agent
        </Link>
      }
    >
      <Column>
        <Loaded query={useAgents()} what="the agents">
          {(agents) => {
            const former = agents.filter(({ status }) => status === "terminated");
            const current = agents.filter(({ status }) => status !== "terminated");
            return (
              <>
                {current.length > 0 ? (
                  <Section title="Team" description="Who works here, and what each has spent this month.">
                    <AgentList agents={current} />
                  </Section>
                ) : (
                  <Empty
                    icon={Bot}
                    title="Nobody works here yet"
                    action={
                      <Link to="/$prefix/new-agent" params={params} className={buttonLook({ variant: "primary" })}>
                        Hire the first agent
                      </Link>
                    }
                  >
                    An agent is a program such as Claude Code or Codex, with a name, instructions and tasks of its own.
                  </Empty>
                )}
                {former.length > 0 && (
                  <Section title="Former agents">
                    <AgentList agents={former} />
                  </Section>
                )}
              </>
            );
          }}
        </Loaded>
      </Column>
    </Page>
  );
}

function AgentList({ agents }: { agents: Agent[] }) {
  return (
    <List>
      {agents.map((agent) => (
        <AgentRow key={agent.id} agent={agent} />
      ))}
    </List>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const manager = useAgent(agent.reportsTo);
  return (
    <li>
      <Link
        to="/$prefix/agents/$urlKey"
        params={{ ...usePrefix(), urlKey: agent.urlKey }}
        className="row gap-3 px-4 py-2.5"
      >
        <Avatar name={agent.name} size="medium" />
        <span className="min-w-0 flex-1">
          <Clipped className="block font-medium">{agent.name}</Clipped>
          <Byline job={jobOf(agent)} className="text-muted">
            {programName(agent.adapterType, agent.adapterConfig)}
            {manager && (
              <span className="max-sm:hidden">
                {" "}
                · reports to <bdi>{manager.name}</bdi>
              </span>
            )}
          </Byline>
        </span>
        <AgentStatus status={agent.status} />
        <span className="min-w-14 text-right text-muted tabular-nums max-sm:hidden">
          {dollars(agent.spentMonthlyCents / 100)}
        </span>
      </Link>
    </li>
  );
}
