import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus, Repeat } from "lucide-react";
import { useAgent, useCompany, usePrefix } from "@/features/company/context";
import { RunningNote } from "@/features/desktop/RunningNote";
import { buttonLook } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Avatar } from "@/ui/marks";
import { Column, List, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/Time";
import { type Routine, routinesQuery } from "./queries";
import { nextRunOf, Standing, summaryOf } from "./standing";

export function RoutinesPage() {
  const params = usePrefix();
  return (
    <Page
      title="Routines"
      actions={
        <Link to="/$prefix/new-routine" params={params} className={buttonLook({ size: "small" })}>
          <Plus /> New routine
        </Link>
      }
    >
      <Column>
        <Loaded query={useQuery(routinesQuery(useCompany().id))} what="the routines">
          {(routines) => {
            const archived = routines.filter(({ status }) => status === "archived");
            const current = routines.filter(({ status }) => status !== "archived");
            return (
              <>
                {current.length > 0 ? (
                  <Section title="Recurring work" description="Each firing gives an agent a new task.">
                    <RoutineList routines={current} />
                  </Section>
                ) : (
                  <Empty
                    icon={Repeat}
                    title="No routines yet"
                    action={
                      <Link to="/$prefix/new-routine" params={params} className={buttonLook({ variant: "primary" })}>
                        Set up a routine
                      </Link>
                    }
                  >
                    A routine gives an agent the same task again and again: on a schedule, or when a webhook is called.
                  </Empty>
                )}
                <RunningNote />
                {archived.length > 0 && (
                  <Section title="Archived">
                    <RoutineList routines={archived} />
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

function RoutineList({ routines }: { routines: Routine[] }) {
  return (
    <List>
      {routines.map((routine) => (
        <RoutineRow key={routine.id} routine={routine} />
      ))}
    </List>
  );
}

function RoutineRow({ routine }: { routine: Routine }) {
  const agent = useAgent(routine.assigneeAgentId);
  const next = routine.obstacle ? undefined : nextRunOf(routine);
  return (
    <li>
      <Link to="/$prefix/routines/$id" params={{ ...usePrefix(), id: routine.id }} className="row gap-3 px-4 py-2.5">
        <span className="min-w-0 flex-1">
          <Clipped className="block font-medium">{routine.title}</Clipped>
          <span className="block truncate text-muted">{summaryOf(routine)}</span>
        </span>
        <Standing routine={routine} />
        {next && (
          <span className="text-xs whitespace-nowrap text-muted">
            <span className="sr-only">Next </span>
            <Time at={next} />
          </span>
        )}
        <span className="flex w-28 shrink-0 items-center gap-1.5 text-soft max-sm:hidden">
          {agent && <Avatar name={agent.name} />}
          <Clipped>{agent?.name ?? "No agent"}</Clipped>
        </span>
      </Link>
    </li>
  );
}
