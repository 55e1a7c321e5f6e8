import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { closedTasksQuery, openTasksQuery, type TaskFilter } from "@/api/tasks";
import { useCompany } from "@/features/company/context";
import { TaskRows } from "@/features/tasks/TaskRows";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";

interface Props {
  filter: TaskFilter;
  empty: string;
  action?: ReactNode;
}

/** The open and the closed tasks of a project or a goal. */
export function ScopedTasks({ filter, empty, action }: Props) {
  const companyId = useCompany().id;
  const open = useQuery(openTasksQuery(companyId, filter));
  const closed = useInfiniteQuery(closedTasksQuery(companyId, filter));
  return (
    <>
      <Section title="Open tasks" action={action}>
        <Loaded query={open} what="the open tasks">
          {(tasks) => <TaskRows tasks={tasks} empty={empty} />}
        </Loaded>
      </Section>
      {(closed.isError || !!closed.data?.pages[0]?.length) && (
        <Section title="Closed tasks">
          <Loaded query={closed} what="the closed tasks">
            {({ pages }) => <TaskRows tasks={pages.flat()} empty="" />}
          </Loaded>
          {closed.hasNextPage && (
            <Button busy={closed.isFetchingNextPage} onClick={() => closed.fetchNextPage()}>
              Load older tasks
            </Button>
          )}
        </Section>
      )}
    </>
  );
}
