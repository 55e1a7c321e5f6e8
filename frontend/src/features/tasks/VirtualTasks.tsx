import { useLocation } from "@tanstack/react-router";
import { clsx } from "clsx";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import type { Task, TaskStatus } from "@/api/types";
import type { CursorState } from "./cursor";
import type { Group, Source } from "./groups";
import { HEADING, type Lines, type Spot } from "./lines";
import { useLinesInView } from "./useLinesInView";
import { usePages } from "./usePages";
import type { Selection } from "./useSelection";

const DRAWN_BEYOND_VIEW = 8;
const LOADED_BEYOND_VIEW = 25;

/** What the list and the board are both given. */
export interface Browsing {
  source: Source;
  groups: Group[];
  cursor: CursorState;
  selection: Selection;
}

interface Props extends Browsing {
  label: string;
  lines: Lines;
  lineHeight: number;
  className?: string;
  renderTask: (task: Task, checkbox: ReactNode) => ReactNode;
  renderHeading?: (status: TaskStatus) => ReactNode;
}

/** A scrolling list of any length, which draws and loads only the lines near its view and the cursor's. */
export function VirtualTasks({ label, lines, lineHeight, className, renderTask, renderHeading, ...browsing }: Props) {
  const { source, groups, cursor, selection } = browsing;
  const scroller = useRef<HTMLDivElement>(null);
  const visit = `${useLocation({ select: ({ state }) => state.__TSR_key })} ${label} ${JSON.stringify(source)}`;
  const view = useLinesInView(scroller, visit, lineHeight);
  const around = (beyond: number) => {
    const from = Math.max(view.first - beyond, 0);
    const to = Math.min(view.last + beyond, lines.length - 1);
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  };
  const lastKnown = lines.spotAt(lines.lineOf(cursor.at));
  const pages = usePages(
    source,
    groups,
    around(LOADED_BEYOND_VIEW).flatMap((line) => lines.spotAt(line) ?? []),
    lastKnown,
  );
  const cursorLine = lastKnown ? lines.lineOf(pages.spotOf(cursor.at?.taskId) ?? lastKnown) : -1;

  // A list that has not been scrolled draws no more than it must, since it may be the window's first picture.
  const inView = around(view.first > 0 ? DRAWN_BEYOND_VIEW : 0);
  // The cursor's line stays in the page however far it is scrolled away, or the keyboard would lose its place.
  const drawn = [...new Set([...inView, cursorLine])].sort((a, b) => a - b);

  useLayoutEffect(() => {
    const spot = lines.spotAt(cursorLine);
    if (!spot || !cursor.at) return;
    const { arriving, selecting, taskId, status, index } = cursor.at;
    const task = pages.taskAt(spot);
    cursor.task.current = task;
    if (!arriving) {
      if (task && task.id === taskId && (spot.status !== status || spot.index !== index))
        cursor.set({ ...spot, taskId });
      return;
    }
    const line = scroller.current?.querySelector(`[data-line="${cursorLine}"]`);
    line?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (!task && spot.index !== HEADING && !pages.retryAt(spot)) return;
    line?.querySelector<HTMLElement>("a, button")?.focus({ preventScroll: true });
    if (task && selecting) selection.add([task]);
    cursor.set({ ...spot, taskId: task?.id });
  });

  function choose(task: Task, spot: Spot, range: boolean) {
    const from = lines.lineOf(selection.anchor.current);
    if (range && from >= 0) void selection.addStretches(lines.between(from, lines.lineOf(spot)));
    else selection.toggle(task, spot);
  }

  function onKeyDown(event: KeyboardEvent, task: Task | undefined, spot: Spot) {
    const step = event.shiftKey ? { ArrowDown: 1, J: 1, ArrowUp: -1, K: -1 }[event.key] : undefined;
    if (event.metaKey || event.ctrlKey || event.altKey) return;
    if (step) {
      if (task) selection.add([task]);
      const next = lines.spotAt(lines.lineOf(spot) + step);
      cursor.moveTo(next && { ...next, selecting: true });
    } else if (task && event.key === "x") selection.toggle(task, spot);
    else return;
    event.preventDefault();
  }

  function onClickCapture(event: MouseEvent, task: Task | undefined, spot: Spot) {
    if (!task || !event.shiftKey || !(event.target instanceof Element && event.target.closest("a"))) return;
    event.preventDefault();
    choose(task, spot, true);
  }

  const seen = new Set<string>();
  return (
    <div
      ref={scroller}
      onScroll={view.onScroll}
      className={clsx(
        "min-h-0 flex-1 overflow-y-auto select-none",
        selection.tasks.length > 0 && "scroll-pb-20 pb-20",
        className,
      )}
    >
      <ul aria-label={label} className="relative" style={{ height: lines.length * lineHeight }}>
        {drawn.map((line) => {
          const spot = lines.spotAt(line);
          if (!spot) return null;
          // Pages that were read at different moments can hold the same task, until the next refresh.
          const held = pages.taskAt(spot);
          const task = held && !seen.has(held.id) ? held : undefined;
          if (task) seen.add(task.id);
          const selected = !!task && selection.has(task.id);
          return (
            <li
              key={task?.id ?? `${spot.status} ${spot.index}`}
              data-line={line}
              data-selected={selected || undefined}
              aria-posinset={line + 1}
              aria-setsize={lines.length}
              onFocus={() => cursor.set({ ...spot, taskId: task?.id })}
              onKeyDown={(event) => onKeyDown(event, task, spot)}
              onClickCapture={(event) => onClickCapture(event, task, spot)}
              className="group/line absolute inset-x-0"
              style={{ top: line * lineHeight, height: lineHeight }}
            >
              {spot.index === HEADING ? (
                renderHeading?.(spot.status)
              ) : task ? (
                renderTask(
                  task,
                  <input
                    type="checkbox"
                    tabIndex={-1}
                    aria-label={`Select ${task.identifier}`}
                    title="Select (X)"
                    checked={selected}
                    readOnly
                    onClick={(event) => {
                      choose(task, spot, event.shiftKey);
                      cursor.moveTo({ ...spot, taskId: task.id });
                    }}
                    className={clsx(
                      "size-3.5",
                      selection.tasks.length === 0 &&
                        "opacity-0 group-focus-within/line:opacity-100 group-hover/line:opacity-100 pointer-coarse:opacity-100",
                    )}
                  />,
                )
              ) : (
                <Unloaded onRetry={pages.retryAt(spot)} />
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function Unloaded({ onRetry }: { onRetry?: () => void }) {
  return onRetry ? (
    <button type="button" onClick={onRetry} className="row size-full px-5 text-muted">
      Couldn’t load this task. <span className="link">Try again</span>
    </button>
  ) : (
    <div className="flex h-full items-center px-9">
      <span className="sr-only">Loading</span>
      <span className="h-2.5 w-2/5 rounded-full bg-pressed" />
    </div>
  );
}
