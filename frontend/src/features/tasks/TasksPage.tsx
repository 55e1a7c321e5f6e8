import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheckBig, Columns3, List, ListFilter, SearchX } from "lucide-react";
import { type Ref, useImperativeHandle, useRef, useState } from "react";
import type { TaskStatus } from "@/api/types";
import { useCompany } from "@/features/company/context";
import { Button, IconButton } from "@/ui/Button";
import { arrowStep, isEnter, useShortcut } from "@/ui/keyboard";
import { Kbd } from "@/ui/marks";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useDebounced } from "@/ui/useDebounced";
import type { TaskView } from "./address";
import { BulkBar } from "./BulkBar";
import { useCursor } from "./cursor";
import { FilterBar } from "./FilterBar";
import { criteriaOf, type Group, groupsQuery, type Source } from "./groups";
import { useNewTask } from "./newTask";
import { TaskBoard } from "./TaskBoard";
import { TaskList } from "./TaskList";
import { useSelection } from "./useSelection";
import { STATUSES } from "./vocabulary";

/** What needs attention comes first. */
const LIST_ORDER: TaskStatus[] = ["blocked", "in_review", "in_progress", "todo", "backlog", "done", "cancelled"];

export function TasksPage() {
  const companyId = useCompany().id;
  const newTask = useNewTask();
  const view = useSearch({ from: "/$prefix/shell/issues" });
  const navigate = useNavigate({ from: "/$prefix/issues" });
  const change = (next: TaskView) =>
    navigate({ search: (current: TaskView) => ({ ...current, ...next }), replace: true });
  const clear = () => navigate({ search: { view: view.view }, replace: true });
  const tasks = useRef<TasksHandle>(null);
  const board = view.view === "board";
  useShortcut(["b"], () => change({ view: board ? undefined : "board" }));

  const criteria = criteriaOf({ ...view, q: useDebounced(view.q) });
  const query = useQuery(groupsQuery({ companyId, criteria }));
  const narrows = (given: object) => Object.values(given).some(Boolean);

  return (
    <Page
      title="Tasks"
      actions={
        <>
          <TextFilter value={view.q} onChange={(q) => change({ q })} onLeave={() => tasks.current?.focusFirst()} />
          <div className="flex gap-0.5 *:aria-pressed:bg-pressed *:aria-pressed:text-ink">
            <IconButton
              icon={List}
              label="Show as a list"
              aria-pressed={!board}
              onClick={() => change({ view: undefined })}
            />
            <IconButton
              icon={Columns3}
              label="Show as a board"
              aria-pressed={board}
              onClick={() => change({ view: "board" })}
            />
          </div>
        </>
      }
    >
      <FilterBar
        view={view}
        onChange={change}
        onClear={narrows(criteria) ? clear : undefined}
        count={query.data?.groups.reduce((sum, { count }) => sum + count, 0)}
      />
      <Loaded query={query} what="the tasks">
        {({ source, groups }) =>
          groups.length > 0 ? (
            // Another filter starts at the top, with nothing selected that it hides.
            <Tasks key={JSON.stringify([source, board])} ref={tasks} source={source} groups={groups} board={board} />
          ) : narrows(source.criteria) ? (
            <Empty icon={SearchX} title="No task matches" action={<Button onClick={clear}>Clear the filter</Button>}>
              Try other words, or fewer filters.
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

interface TasksHandle {
  focusFirst: () => void;
}

function Tasks({
  source,
  groups,
  board,
  ref,
}: {
  source: Source;
  groups: Group[];
  board: boolean;
  ref: Ref<TasksHandle>;
}) {
  const [folded, setFolded] = useState<TaskStatus[]>([]);
  const cursor = useCursor();
  const selection = useSelection(source);
  const ordered = (board ? STATUSES : LIST_ORDER).flatMap((status) =>
    groups.filter((group) => group.status === status),
  );
  const shown = ordered.filter(({ status }) => !folded.includes(status));
  const browsing = { source, groups: ordered, cursor, selection };
  const selectAll = () =>
    selection.addStretches(shown.map(({ status, count }) => ({ status, offset: 0, limit: count })));
  useImperativeHandle(ref, () => ({
    focusFirst: () => cursor.moveTo(shown[0] && { status: shown[0].status, index: 0 }),
  }));

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the links within it. */}
      <div
        className="contents"
        onKeyDown={(event) => {
          if (event.key !== "a" || !(event.metaKey || event.ctrlKey)) return;
          event.preventDefault();
          void selectAll();
        }}
      >
        {board ? <TaskBoard {...browsing} /> : <TaskList {...browsing} folded={folded} onFold={setFolded} />}
      </div>
      <BulkBar selection={selection} cursor={cursor} onSelectAll={selectAll} />
    </div>
  );
}

function TextFilter({
  value,
  onChange,
  onLeave,
}: {
  value?: string;
  onChange: (value?: string) => void;
  onLeave: () => void;
}) {
  // The address follows a moment behind the keys, which would move the caret, so the field leads while focused.
  const [typed, setTyped] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  useShortcut(["/"], () => field.current?.focus());
  return (
    <label className="flex h-7 w-36 shrink-0 items-center gap-2 rounded-md border border-line-strong pr-1 pl-2 -outline-offset-1 outline-accent-ink focus-within:outline-2 sm:w-56">
      <ListFilter className="size-3.5 text-muted" />
      <input
        ref={field}
        dir="auto"
        aria-label="Filter tasks"
        placeholder="Filter"
        value={typed ?? value ?? ""}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(target.value || undefined);
        }}
        onBlur={() => setTyped(undefined)}
        onKeyDown={(event) => {
          if (event.key === "Escape") event.currentTarget.blur();
          if (arrowStep(event) !== 1 && !isEnter(event)) return;
          event.preventDefault();
          onLeave();
        }}
        className="w-0 flex-1 outline-none"
      />
      <Kbd>/</Kbd>
    </label>
  );
}
