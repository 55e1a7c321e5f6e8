import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheckBig, ListFilter, SearchX } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { closedTasksQuery, openTasksQuery } from "@/api/tasks";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { arrowStep, isEnter, useShortcut } from "@/ui/keyboard";
import { Kbd } from "@/ui/marks";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useDebounced } from "@/ui/useDebounced";
import { useNewTask } from "./newTask";
import { AssigneePicker } from "./pickers";
import { TaskList, type TaskListHandle } from "./TaskList";

export function TasksPage() {
  const company = useCompany();
  const newTask = useNewTask();
  const search = useSearch({ from: "/$prefix/shell/issues" });
  const navigate = useNavigate({ from: "/$prefix/issues" });
  // The address follows a moment behind the keys, which would move the caret, so the field leads while focused.
  const [typed, setTyped] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<TaskListHandle>(null);
  useShortcut(["/"], () => field.current?.focus());

  const filter = { q: useDebounced(search.q?.trim() || undefined), assigneeAgentId: search.assignee };
  const open = useQuery(openTasksQuery(company.id, filter));
  const closed = useInfiniteQuery(closedTasksQuery(company.id, filter));
  const tasks = useMemo(
    () => open.data && closed.data && open.data.concat(...closed.data.pages),
    [open.data, closed.data],
  );
  const both = { data: tasks, error: open.error ?? closed.error, refetch: () => [open.refetch(), closed.refetch()] };
  const filtered = !!(filter.q || filter.assigneeAgentId) || open.isPlaceholderData || closed.isPlaceholderData;

  return (
    <Page
      title="Tasks"
      actions={
        <>
          <label className="flex h-7 w-28 shrink-0 sm:w-56 items-center gap-2 rounded-md border border-line-strong pr-1 pl-2 -outline-offset-1 outline-accent-ink focus-within:outline-2">
            <ListFilter className="size-3.5 text-muted" />
            <input
              ref={field}
              aria-label="Filter tasks"
              placeholder="Filter"
              value={typed ?? search.q ?? ""}
              onChange={({ target: { value } }) => {
                setTyped(value);
                void navigate({ search: { ...search, q: value || undefined }, replace: true });
              }}
              onBlur={() => setTyped(undefined)}
              onKeyDown={(event) => {
                if (event.key === "Escape") event.currentTarget.blur();
                if (arrowStep(event) !== 1 && !isEnter(event)) return;
                event.preventDefault();
                list.current?.focusFirst();
              }}
              className="w-0 flex-1 outline-none"
            />
            <Kbd>/</Kbd>
          </label>
          <div className="max-w-28 shrink-0 sm:max-w-44">
            <AssigneePicker
              look="chip"
              label="Filter by agent"
              nobody="Anyone"
              value={search.assignee ?? null}
              onChange={(id) => navigate({ search: { ...search, assignee: id ?? undefined }, replace: true })}
            />
          </div>
        </>
      }
    >
      <Loaded query={both} what="the tasks">
        {(all) =>
          all.length > 0 ? (
            <TaskList ref={list} tasks={all} onMore={closed.hasNextPage ? () => closed.fetchNextPage() : undefined} />
          ) : filtered ? (
            <Empty
              icon={SearchX}
              title="No task matches"
              action={<Button onClick={() => navigate({ search: {} })}>Clear the filter</Button>}
            >
              Try other words, or another agent.
            </Empty>
          ) : (
            <Empty
              icon={CircleCheckBig}
              title="No tasks yet"
              action={
                <Button variant="primary" onClick={() => newTask()}>
                  Write the first task
                </Button>
              }
            >
              Say what you want done and give it to an agent. You can watch it work.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
