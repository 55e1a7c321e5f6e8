import { Link, useNavigate } from "@tanstack/react-router";
import { useAgents, usePrefix } from "@/features/company/context";
import { Column, Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { NewAgentForm } from "./NewAgentForm";

export function NewAgentPage() {
  const params = usePrefix();
  const navigate = useNavigate();
  return (
    <Page
      title="Hire"
      parent={
        <Link to="/$prefix/agents" params={params}>
          Agents
        </Link>
      }
    >
      <Column>
        <h1 className="mb-6 text-xl font-semibold">Hire an agent</h1>
        <Loaded query={useAgents()} what="the team">
          {() => (
            <NewAgentForm
              onCreated={({ urlKey }) => navigate({ to: "/$prefix/agents/$urlKey", params: { ...params, urlKey } })}
            />
          )}
        </Loaded>
      </Column>
    </Page>
  );
}
