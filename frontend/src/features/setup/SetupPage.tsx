import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { accountsQuery } from "@/api/queries";
import { KeyForm } from "@/features/accounts/KeyForm";
import { ProviderChoice } from "@/features/accounts/ProviderChoice";
import type { Provider } from "@/features/accounts/providers";
import { NewAgentForm } from "@/features/agents/NewAgentForm";
import { useAgents, useCompany, usePrefix, useStaff } from "@/features/company/context";
import { TaskForm } from "@/features/tasks/TaskForm";
import { useDraft } from "@/ui/drafts";
import { Loaded } from "@/ui/states";
import { exitLook, SetupFrame } from "./SetupFrame";

/** The step follows from what the company has, so a reload or a second window is always at the right one. */
export function SetupPage() {
  const company = useCompany();
  const accounts = useQuery(accountsQuery(company.id));
  const agents = useAgents();
  const [agent] = useStaff();
  const choice = useDraft(`setup:${company.id}`, { provider: "anthropic" as Provider });
  const both = {
    data: agents.data && accounts.data,
    error: agents.error ?? accounts.error,
    refetch: () => [agents.refetch(), accounts.refetch()],
  };
  const exit = (
    <Link to="/$prefix/issues" params={usePrefix()} className={exitLook}>
      Skip for now
    </Link>
  );

  return (
    <Loaded query={both} what="this company">
      {(connected) =>
        agent ? (
          <SetupFrame
            step="First task"
            title={`Give ${agent.name} a first task`}
            lead="Write it as you would to a colleague. You’ll watch the work as it happens, and can stop it at any time."
            exit={exit}
          >
            <TaskForm preset={{ assigneeAgentId: agent.id }} />
          </SetupFrame>
        ) : connected.length > 0 ? (
          <SetupFrame
            step="Agent"
            title="Create your first agent"
            lead="It works on this computer, as you. Please read what that allows."
            exit={exit}
          >
            <div className="p-5">
              <NewAgentForm first />
            </div>
          </SetupFrame>
        ) : (
          <SetupFrame
            step="Account"
            title="Connect an account"
            lead="Agents think with Claude or with OpenAI’s models. The provider bills you for what they use."
            exit={exit}
          >
            <div className="space-y-5 p-5">
              <ProviderChoice value={choice.value.provider} onChange={(provider) => choice.change({ provider })} />
              <KeyForm key={choice.value.provider} provider={choice.value.provider} onConnected={choice.clear} />
            </div>
          </SetupFrame>
        )
      }
    </Loaded>
  );
}
