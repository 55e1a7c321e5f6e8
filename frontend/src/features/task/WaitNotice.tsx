import { Link } from "@tanstack/react-router";
import { CircleAlert, Hourglass, RotateCw } from "lucide-react";
import { lazy, Suspense } from "react";
import { api, byId, reply } from "@/api/client";
import type { Agent, TaskDetail, Wait } from "@/api/types";
import { useAction } from "@/api/useAction";
import { KeychainFixes } from "@/features/accounts/KeychainTrouble";
import { useAgentSwitch } from "@/features/agents/useAgentSwitch";
import { useAgent, usePrefix } from "@/features/company/context";
import { RestoreProject } from "@/features/projects/RestoreProject";
import { usePause } from "@/features/shell/usePause";
import { TaskLink } from "@/features/tasks/TaskLink";
import { WAITS } from "@/features/tasks/vocabulary";
import { Button, buttonLook } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { Time } from "@/ui/Time";

const BudgetFix = lazy(async () => ({ default: (await import("./BudgetFix")).BudgetFix }));
const ProgramFix = lazy(async () => ({ default: (await import("@/features/programs/ProgramFix")).ProgramFix }));
const VariableList = lazy(async () => ({ default: (await import("@/features/secrets/Variables")).VariableList }));

interface Props {
  task: TaskDetail;
  wait: Wait;
}

/** Why a task is not running, and whatever would end that. */
export function WaitNotice({ task, wait }: Props) {
  const { needsUser } = WAITS[wait.kind];
  const tone = wait.kind === "failed" ? "bad" : needsUser && wait.kind !== "stopped" ? "warn" : "calm";
  return (
    <section aria-label="What this task is waiting for">
      <Notice tone={tone} icon={tone === "calm" ? Hourglass : CircleAlert} title={wait.message}>
        <Suspense>
          <Fix task={task} wait={wait} />
        </Suspense>
      </Notice>
    </section>
  );
}

function Fix({ task, wait }: Props) {
  const agent = useAgent(task.assigneeAgentId);
  const params = usePrefix();
  const pause = usePause();
  const retry = useAction(() => reply(api.POST("/api/issues/{id}/retry", byId(task.id))));
  const retryButton = (label: string) => (
    <Button icon={RotateCw} busy={retry.busy} onClick={() => retry.run()} className="mt-1.5">
      {label}
    </Button>
  );

  switch (wait.kind) {
    case "account":
      return (
        <div>
          <p>It goes on by itself once its account or provider works.</p>
          {retryButton("Ask me again")}
        </div>
      );
    case "lease":
      return (
        <div>
          <p>Each run holds one of the subscription’s leases. This one starts the moment a lease is free.</p>
          <Link to="/$prefix/accounts" params={params} className={`${buttonLook()} mt-2`}>
            Change the number of leases
          </Link>
        </div>
      );
    case "budget":
      return <BudgetFix task={task} />;
    case "keychain":
      return (
        <>
          <p>The task goes on by itself once its key can be read.</p>
          <KeychainFixes />
        </>
      );
    case "secret":
      return agent && <VariableList agent={agent} />;
    case "program":
      return agent && <ProgramFix agent={agent} />;
    case "environment":
      return (
        <div>
          <p>It goes on by itself once the environment is changed or passes a test.</p>
          <div className="flex flex-wrap items-end gap-2">
            <Link to="/$prefix/environments" params={params} className={buttonLook()}>
              Open Environments
            </Link>
            {retryButton("Retry")}
          </div>
        </div>
      );
    case "rate_limit":
    case "offline":
    case "disk":
    case "retry":
      return (
        <div>
          {wait.until && (
            <p>
              It tries again by itself <Time at={wait.until} ticking />.
            </p>
          )}
          {retryButton("Retry now")}
        </div>
      );
    case "stopped":
    case "failed":
    case "stalled":
    case "runaway":
    case "blocked":
      return (
        agent &&
        agent.status !== "terminated" && (
          <div>
            <p>
              Retry to carry on, or write to <bdi>{agent.name}</bdi> below.
            </p>
            <div className="flex flex-wrap items-end gap-2">
              {retryButton("Retry")}
              {wait.kind === "failed" && (
                <Link
                  to="/$prefix/agents/$urlKey"
                  params={{ ...params, urlKey: agent.urlKey }}
                  search={{ tab: "settings" }}
                  className={buttonLook()}
                >
                  Agent settings
                </Link>
              )}
            </div>
          </div>
        )
      );
    case "paused":
      return (
        <Button busy={pause.busy} onClick={pause.toggle} className="mt-1.5">
          Resume all work
        </Button>
      );
    case "agent_paused":
      return agent?.status === "paused" && <ResumeAgent agent={agent} />;
    case "archived":
      return task.projectId && <RestoreProject projectId={task.projectId} className="mt-1.5" />;
    case "capacity":
      return (
        <Link to="/$prefix/settings" search={{ tab: "app" }} params={params} className={`${buttonLook()} mt-1.5`}>
          Allow more runs at once
        </Link>
      );
    case "blocker":
      return (
        <div className="-ml-2">
          {task.blockedBy
            .filter(({ status }) => status !== "done")
            .map((blocker) => (
              <TaskLink key={blocker.id} task={blocker} numbered />
            ))}
        </div>
      );
    case "approval":
    case "answer":
    case "subtasks":
    case "folder":
    case "earlier_run":
      return <p>It goes on by itself afterwards.</p>;
  }
}

function ResumeAgent({ agent }: { agent: Agent }) {
  const { toggle, busy } = useAgentSwitch(agent);
  return (
    <Button busy={busy} onClick={toggle} className="mt-1.5 max-w-full">
      <span className="truncate">Resume {agent.name}</span>
    </Button>
  );
}
