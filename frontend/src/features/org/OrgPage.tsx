import { Link } from "@tanstack/react-router";
import { Network, Plus } from "lucide-react";
import { useAgents, usePrefix } from "@/features/company/context";
import { buttonLook } from "@/ui/Button";
import { Column, Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { OrgChart } from "./OrgChart";

export function OrgPage() {
  const params = usePrefix();
  return (
    <Page
      title="Org chart"
      actions={
        <Link to="/$prefix/new-agent" params={params} className={buttonLook({ size: "small" })}>
          <Plus /> Hire an agent
        </Link>
      }
    >
      <Column>
        <Loaded query={useAgents()} what="the org chart">
          {(agents) => {
            const current = agents.filter(({ status }) => status !== "terminated");
            return current.length > 0 ? (
              <OrgChart agents={current} />
            ) : (
              <Empty
                icon={Network}
                title="Nobody works here yet"
                action={
                  <Link to="/$prefix/new-agent" params={params} className={buttonLook({ variant: "primary" })}>
                    Hire the first agent
                  </Link>
                }
              >
                Hire an agent, and it can hire the rest of the team.
              </Empty>
            );
          }}
        </Loaded>
      </Column>
    </Page>
  );
}
