import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleAlert, Hourglass, RotateCw } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { accountsQuery } from "@/api/queries";
import type { Agent, TaskDetail, Wait } from "@/api/types";
import { useAction } from "@/api/useAction";
import { KeychainFixes } from "@/features/accounts/KeychainTrouble";
import { KeyForm } from "@/features/accounts/KeyForm";
import { asProvider, type Provider } from "@/features/accounts/providers";
import { ProgramFix } from "@/features/agents/ProgramFix";
import { useAgentSwitch } from "@/features/agents/useAgentSwitch";
import { useAgent, useCompany, usePrefix } from "@/features/company/context";
import { usePause } from "@/features/shell/usePause";
import { TaskLink } from "@/features/tasks/TaskLink";
import { WAITS } from "@/features/tasks/vocabulary";
import { Button, buttonLook } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { Loaded } from "@/ui/states";
import { Time } from "@/ui/Time";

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
        <Fix task={task} wait={wait} />
      </Notice>
    </section>
  );
}

function Fix({ task, wait }: Props) {
  const agent = useAgent(task.assigneeAgentId);
  const params = usePrefix();
  const pause = usePause();
  const provider = asProvider(wait.provider);
  const retry = useAction(() => reply(api.POST("/api/issues/{id}/retry", byId(task.id))));
  const retryButton = (label: string) => (
    <Button icon={RotateCw} busy={retry.busy} onClick={() => retry.run()} className="mt-1.5">
      {label}
    </Button>
  );

  switch (wait.kind) {
    case "account":
      return provider && <AccountFix provider={provider} />;
    case "keychain":
      return (
        <>
          <p>The task goes on by itself once its key can be read.</p>
          <KeychainFixes />
        </>
      );
    case "program":
      return agent && <ProgramFix agent={agent} />;
    case "rate_limit":
    case "offline":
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
    case "blocked":
      return (
        agent &&
        agent.status !== "terminated" && (
          <div>
            <p>Retry as it is, or write to {agent.name} below.</p>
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
    case "capacity":
      return (
        <Link to="/$prefix/settings" params={params} className={`${buttonLook()} mt-1.5`}>
          Allow more runs at once
        </Link>
      );
    case "blocker":
      return (
        <div className="-ml-2">
          {task.blockedBy
            .filter(({ status }) => status !== "done")
            .map((blocker) => (
              <TaskLink key={blocker.id} task={blocker} />
            ))}
        </div>
      );
    case "approval":
    case "subtasks":
    case "folder":
      return <p>It goes on by itself afterwards.</p>;
  }
}

function ResumeAgent({ agent }: { agent: Agent }) {
  const { toggle, busy } = useAgentSwitch(agent);
  return (
    <Button busy={busy} onClick={toggle} className="mt-1.5">
      Resume {agent.name}
    </Button>
  );
}

function AccountFix({ provider }: { provider: Provider }) {
  const [open, setOpen] = useState(false);
  const accounts = useQuery({ ...accountsQuery(useCompany().id), enabled: open });
  return (
    <>
      <p>Paste a key here, and the task goes on by itself.</p>
      {open ? (
        <div className="card p-4 text-ink">
          <Loaded query={accounts} what="the accounts">
            {(all) => (
              <KeyForm
                provider={provider}
                // A second account would not become the default, so an ailing default gets the new key.
                replacing={all.find(
                  (account) =>
                    account.provider === provider && account.isDefault && account.status === "needs_attention",
                )}
                autoFocus
                onCancel={() => setOpen(false)}
              />
            )}
          </Loaded>
        </div>
      ) : (
        <Button variant="primary" onClick={() => setOpen(true)}>
          Fix connection
        </Button>
      )}
    </>
  );
}
