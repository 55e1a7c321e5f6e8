import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Bot, CircleAlert, Pause } from "lucide-react";
import { useEffect, useState } from "react";
import { textOf } from "@/api/client";
import type { Agent } from "@/api/types";
import { BudgetStops } from "@/features/budgets/BudgetNotice";
import { BudgetPanel } from "@/features/budgets/BudgetPanel";
import { useAgents } from "@/features/company/context";
import { ModelName } from "@/features/models/ModelName";
import { Avatar } from "@/ui/marks";
import { Notice } from "@/ui/Notice";
import { Column, Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { AgentActions } from "./AgentActions";
import { AgentKeys } from "./AgentKeys";
import { AgentSettings } from "./AgentSettings";
import { AgentStatus } from "./AgentStatus";
import { AgentWork } from "./AgentWork";
import { Instructions } from "./Instructions";
import { PendingHire } from "./PendingHire";
import { programName } from "./programs";
import { jobOf } from "./roles";

const ROUTE = "/$prefix/shell/agents/$urlKey";

/** The agent at an address. Renaming an agent changes its address, and the page then follows it there. */
function useAgentAt(urlKey: string): Agent | undefined {
  const agents = useAgents().data;
  const navigate = useNavigate({ from: "/$prefix/agents/$urlKey" });
  const [seen, setSeen] = useState<Agent>();
  const here = agents?.find((agent) => agent.urlKey === urlKey);
  if (here && here !== seen) setSeen(here);
  const moved = !here && seen?.urlKey === urlKey ? agents?.find(({ id }) => id === seen.id) : undefined;
  useEffect(() => {
    if (moved) void navigate({ params: { urlKey: moved.urlKey }, search: true, replace: true });
  }, [moved, navigate]);
  return here ?? moved;
}

export function AgentPage() {
  const { prefix, urlKey } = useParams({ from: ROUTE });
  const agents = useAgents();
  const agent = useAgentAt(urlKey);
  return (
    <Page
      title={agent?.name ?? "Agent"}
      parent={
        <Link to="/$prefix/agents" params={{ prefix }} activeOptions={{ exact: true }}>
          Agents
        </Link>
      }
      actions={agent && <AgentActions key={agent.id} agent={agent} />}
    >
      <Column>
        <Loaded query={agents} what="this agent">
          {() =>
            agent ? (
              <Profile key={agent.id} agent={agent} />
            ) : (
              <Empty icon={Bot} title="No such agent">
                Nobody in this company goes by that name.
              </Empty>
            )
          }
        </Loaded>
      </Column>
    </Page>
  );
}

function Profile({ agent }: { agent: Agent }) {
  const { tab } = useSearch({ from: ROUTE });
  const navigate = useNavigate({ from: "/$prefix/agents/$urlKey" });
  const tabs = [
    { key: "work", label: "Work", content: <AgentWork agent={agent} /> },
    { key: "instructions", label: "Instructions", content: <Instructions agent={agent} /> },
    { key: "budget", label: "Budget", content: <BudgetPanel scopeType="agent" scopeId={agent.id} /> },
    { key: "settings", label: "Settings", content: <AgentSettings agent={agent} /> },
    { key: "keys", label: "API keys", content: <AgentKeys agent={agent} /> },
  ];
  const job = jobOf(agent);
  const model = textOf(agent.adapterConfig, "model");
  return (
    <>
      <div className="mb-5 flex items-start gap-3.5">
        <Avatar name={agent.name} size="large" />
        <div className="-mt-1 min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-3">
            <h1 className="min-w-0 text-xl font-semibold max-sm:py-1 max-sm:text-lg">
              <bdi>{agent.name}</bdi>
            </h1>
            <AgentStatus status={agent.status} />
          </div>
          <p className="mt-0.5 wrap-anywhere text-muted">
            {job && (
              <>
                <bdi>{job}</bdi> ·{" "}
              </>
            )}
            {programName(agent.adapterType, agent.adapterConfig)}
            {model && (
              <>
                {" · "}
                <ModelName setting={model} />
              </>
            )}
          </p>
        </div>
      </div>
      {agent.status === "error" && agent.errorReason && (
        <div className="mb-5">
          <Notice tone="bad" icon={CircleAlert} title={agent.errorReason} />
        </div>
      )}
      {agent.pauseReason === "budget" && (
        <div className="mb-5">
          <BudgetStops agentId={agent.id} />
        </div>
      )}
      {agent.status === "paused" && agent.pauseReason !== "budget" && (
        <div className="mb-5">
          <Notice tone="calm" icon={Pause} title="It starts no runs until you resume it. Its tasks wait." />
        </div>
      )}
      {agent.status === "pending_approval" && (
        <div className="mb-5">
          <PendingHire agent={agent} />
        </div>
      )}
      <Tabs
        label="About this agent"
        tabs={agent.status === "terminated" ? tabs.slice(0, 1) : tabs}
        selected={tab}
        onSelect={(key) => navigate({ search: { tab: key }, replace: true })}
      />
    </>
  );
}
