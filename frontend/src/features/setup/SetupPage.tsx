import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { accountsQuery } from "@/api/queries";
import { NewAgentForm } from "@/features/agents/NewAgentForm";
import { useAgents, useCompany, usePrefix, useStaff } from "@/features/company/context";
import { TaskForm } from "@/features/tasks/TaskForm";
import { Loaded, together } from "@/ui/states";
import { AccountStep } from "./AccountStep";
import { useFirstModel } from "./firstModel";
import { exitLook, SetupFrame, SetupScreen } from "./SetupFrame";

/** The step follows from what the company has, so a reload or a second window is always at the right one. */
export function SetupPage() {
  const company = useCompany();
  const accounts = useQuery(accountsQuery(company.id));
  const agents = useAgents();
  const [agent] = useStaff();
  const firstModel = useFirstModel(company.id);
  const { model } = firstModel.value;
  const both = together([agents, accounts], agents.data && accounts.data);
  const exit = (
    <Link to="/$prefix/issues" params={usePrefix()} className={exitLook}>
      Skip for now
    </Link>
  );

  return (
    <SetupScreen>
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
          ) : connected.length > 0 || model ? (
            <SetupFrame
              step="Agent"
              title="Create your first agent"
              lead="Choose where it works, and please read what it may do there."
              exit={
                <>
                  {model && connected.length === 0 && (
                    <button type="button" onClick={firstModel.clear} className={`${exitLook} mr-6`}>
                      Connect an account instead
                    </button>
                  )}
                  {exit}
                </>
              }
            >
              <div className="p-5">
                <NewAgentForm key={model} first firstModel={model} onCreated={firstModel.clear} />
              </div>
            </SetupFrame>
          ) : (
            <AccountStep exit={exit} onModel={(next) => firstModel.change({ model: next })} />
          )
        }
      </Loaded>
    </SetupScreen>
  );
}
