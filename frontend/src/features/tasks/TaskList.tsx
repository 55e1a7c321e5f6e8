import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type Ref, useImperativeHandle, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Task, TaskStatus } from "@/api/types";
import { Chevron } from "@/ui/Fold";
import { useShortcut } from "@/ui/keyboard";
import { type Line, toLines } from "./lines";
import { TaskRow } from "./TaskRow";
import { isClosed, STATUS_NAMES } from "./vocabulary";

const LINE_HEIGHT = 40;

export interface TaskListHandle {
  focusFirst: () => void;
}

interface Props {
  tasks: Task[];
  /** Present when older closed tasks remain to be loaded. */
  onMore?: () => void;
  ref?: Ref<TaskListHandle>;
}

export function TaskList({ tasks, onMore, ref }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState<ReadonlySet<TaskStatus>>(new Set());
  const [focusedKey, setFocusedKey] = useState<string>();
  const hasMore = !!onMore;
  const lines = useMemo(() => toLines(tasks, folded, hasMore), [tasks, folded, hasMore]);
  const cursor = lines.findIndex(({ key }) => key === focusedKey);

  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 10,
    // The focused line stays in the page however far it is scrolled away, or the keyboard would lose its place.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), Math.max(cursor, 0)])].sort((a, b) => a - b),
  });

  function focusLine(index: number) {
    const line = lines[index];
    if (!line) return;
    flushSync(() => setFocusedKey(line.key));
    scroller.current?.querySelector<HTMLElement>(`[data-index="${index}"] > *`)?.focus();
  }

  const focusFirst = () => focusLine(lines.findIndex(({ kind }) => kind === "task"));
  useImperativeHandle(ref, () => ({ focusFirst }));
  useShortcut(["j", "ArrowDown"], () => (cursor < 0 ? focusFirst() : focusLine(cursor + 1)));
  useShortcut(["k", "ArrowUp"], () => focusLine(cursor - 1));
  useShortcut(["Home"], () => focusLine(0));
  useShortcut(["End"], () => focusLine(lines.length - 1));

  function toggle(status: TaskStatus) {
    const next = new Set(folded);
    if (!next.delete(status)) next.add(status);
    setFolded(next);
  }

  function render(line: Line) {
    switch (line.kind) {
      case "task":
        return <TaskRow task={line.task} className="px-4 md:px-5" />;
      case "more":
        return (
          <button type="button" onClick={onMore} className="row w-full justify-center font-medium text-accent-ink">
            Show older tasks
          </button>
        );
      case "group":
        return (
          <button
            type="button"
            aria-expanded={line.open}
            onClick={() => toggle(line.status)}
            className="row w-full border-t bg-sunken px-4 font-semibold text-soft md:px-5"
          >
            <span className="px-px">
              <Chevron open={line.open} />
            </span>
            {STATUS_NAMES[line.status]}
            <span className="font-normal text-muted tabular-nums">
              {line.count}
              {hasMore && isClosed(line.status) && "+"}
            </span>
          </button>
        );
    }
  }

  return (
    <div ref={scroller} className="-mt-px min-h-0 flex-1 overflow-y-auto">
      <ul aria-label="Tasks" className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const line = lines[index];
          return (
            line && (
              <li
                key={line.key}
                data-index={index}
                aria-posinset={index + 1}
                aria-setsize={lines.length}
                onFocus={() => setFocusedKey(line.key)}
                className="absolute inset-x-0"
                style={{ top: start }}
              >
                {render(line)}
              </li>
            )
          );
        })}
      </ul>
    </div>
  );
}
