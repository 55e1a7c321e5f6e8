import { clsx } from "clsx";
import { type DragEvent, type KeyboardEvent, useRef, useState } from "react";
import type { Task, TaskStatus } from "@/api/types";
import { plural, wholeNumber } from "@/ui/format";
import { useShortcut } from "@/ui/keyboard";
import { readGroup } from "./groups";
import { StatusIcon } from "./icons";
import { toLines } from "./lines";
import { CARD_HEIGHT, TaskCard } from "./TaskCard";
import { useBulkChange } from "./useBulkChange";
import { type Browsing, VirtualTasks } from "./VirtualTasks";
import { STATUS_NAMES, STATUSES } from "./vocabulary";

/** A column for each status. Moving a card changes its status, by the same rules as on its page. */
export function TaskBoard(browsing: Browsing) {
  const { source, groups, cursor, selection } = browsing;
  const columns = source.criteria.status ?? STATUSES;
  const countOf = (status: TaskStatus) => groups.find((group) => group.status === status)?.count ?? 0;
  const [held, setHeld] = useState<Task[]>([]);
  const [dragging, setDragging] = useState(false);
  const [over, setOver] = useState<TaskStatus>();
  const [news, setNews] = useState("");
  const followed = useRef<string>(undefined);

  const change = useBulkChange(async (moved, { status }) => {
    if (!status) return;
    setNews(
      `${moved.length === 1 ? moved[0]?.identifier : plural(moved.length, "task")} moved to ${STATUS_NAMES[status]}.`,
    );
    const taskId = followed.current;
    if (!taskId) return selection.clear();
    // The card may land far down a long column. Until it is found, no other card may take its keys.
    cursor.set(undefined);
    const found = await readGroup(source, status, { limit: 0, locate: taskId }).catch(() => undefined);
    if (found?.position !== undefined) cursor.moveTo({ status, index: found.position, taskId });
  });

  /** A selected card takes the rest of the selection with it. */
  const carriedBy = (task: Task) => (selection.has(task.id) ? selection.tasks : [task]);

  function move(tasks: Task[], status: TaskStatus, follow?: Task) {
    followed.current = follow?.id;
    setHeld(tasks);
    change.run({ tasks, change: { status } });
  }

  /** Goes to the nearest column with cards, from `start` on. */
  function goAcross(start: number, step: number) {
    for (let column = start; columns[column]; column += step) {
      const status = columns[column];
      if (status && countOf(status) > 0)
        return cursor.moveTo({ status, index: Math.min(cursor.at?.index ?? 0, countOf(status) - 1) });
    }
  }

  function goDown(index: (current: number) => number) {
    if (!cursor.at || countOf(cursor.at.status) === 0) return goAcross(0, 1);
    const { status } = cursor.at;
    cursor.moveTo({ status, index: Math.max(0, Math.min(index(cursor.at.index), countOf(status) - 1)) });
  }

  const column = cursor.at ? columns.indexOf(cursor.at.status) : -1;
  useShortcut(["j", "ArrowDown"], () => goDown((index) => index + 1));
  useShortcut(["k", "ArrowUp"], () => goDown((index) => index - 1));
  useShortcut(["Home"], () => goDown(() => 0));
  useShortcut(["End"], () => goDown(() => Number.POSITIVE_INFINITY));
  useShortcut(["ArrowRight"], () => goAcross(column + 1, 1));
  useShortcut(["ArrowLeft"], () => goAcross(column - 1, -1));

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || !event.shiftKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    const task = cursor.task.current;
    const status = columns[column + step];
    if (task && status && cursor.at && !cursor.at.arriving && !change.busy) move(carriedBy(task), status, task);
  }

  function endDrag() {
    setDragging(false);
    setOver(undefined);
  }

  function dropTarget(status: TaskStatus) {
    if (!dragging || held.every((task) => task.status === status && !selection.has(task.id))) return {};
    const accept = (event: DragEvent) => {
      event.preventDefault();
      event.dataTransfer.dropEffect = "move";
      setOver(status);
    };
    return {
      onDragEnter: accept,
      onDragOver: accept,
      onDragLeave: () => setOver((current) => (current === status ? undefined : current)),
      onDrop: (event: DragEvent) => {
        event.preventDefault();
        endDrag();
        move(held, status);
      },
    };
  }

  return (
    <>
      {dragging && (
        // Not every column is in view, so each has a stand-in over the filters. The keyboard has its own way.
        <div
          aria-hidden
          className="absolute inset-x-0 bottom-full z-20 flex h-11 gap-1.5 border-b bg-surface px-3 py-1.5"
        >
          {STATUSES.map((status) => (
            <div
              key={status}
              className={clsx(
                "flex min-w-0 flex-1 items-center justify-center gap-2 rounded-md border border-dashed *:pointer-events-none",
                over === status ? "border-accent bg-accent-wash" : "border-line-strong",
              )}
              {...dropTarget(status)}
            >
              <StatusIcon status={status} />
              <span className="truncate max-sm:hidden">{STATUS_NAMES[status]}</span>
            </div>
          ))}
        </div>
      )}
      <div
        data-scrolls-sideways
        // A card that leaves the page while it is dragged never reports the drag's end.
        onPointerMove={({ buttons }) => dragging && buttons === 0 && endDrag()}
        className="relative flex min-h-0 flex-1 scroll-px-6 gap-2 overflow-x-auto p-3"
      >
        {columns.map((status) => (
          <section
            key={status}
            aria-label={STATUS_NAMES[status]}
            onKeyDown={onKeyDown}
            className={clsx(
              "flex shrink-0 flex-col rounded-lg",
              countOf(status) > 0 ? "w-64" : "w-36",
              over === status ? "bg-accent-wash inset-ring inset-ring-accent" : "bg-sunken",
            )}
            {...dropTarget(status)}
          >
            <h2 className="flex h-10 shrink-0 items-center gap-2 px-3 font-semibold text-soft">
              <StatusIcon status={status} />
              {STATUS_NAMES[status]}{" "}
              <span className="font-normal text-muted tabular-nums">{wholeNumber(countOf(status))}</span>
            </h2>
            <VirtualTasks
              {...browsing}
              groups={groups.filter((group) => group.status === status)}
              label={STATUS_NAMES[status]}
              lines={toLines([{ status, count: countOf(status) }], false)}
              lineHeight={CARD_HEIGHT}
              renderTask={(task, checkbox) => (
                <TaskCard
                  task={task}
                  checkbox={checkbox}
                  leaving={(dragging || change.busy) && held.some(({ id }) => id === task.id)}
                  onDragStart={(event) => {
                    event.dataTransfer.effectAllowed = "move";
                    setHeld(carriedBy(task));
                    setDragging(true);
                  }}
                  onDragEnd={endDrag}
                />
              )}
            />
          </section>
        ))}
        <p role="status" className="sr-only">
          {news}
        </p>
      </div>
    </>
  );
}
