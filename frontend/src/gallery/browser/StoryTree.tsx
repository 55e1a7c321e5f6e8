import { clsx } from "clsx";
import { Play } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type Ref, useEffect, useImperativeHandle, useRef, useState } from "react";
import { Chevron } from "@/ui/Fold";
import type { Entry } from "../catalog";
import { groupsOf, type Row, toRows } from "./tree";

export interface TreeHandle {
  /** Takes the focus to the current story, or to the first if that is not listed. */
  enter: () => void;
}

interface Props {
  stories: Entry[];
  current: Entry | undefined;
  /** Whether every group starts open, as in a search's results. */
  unfolded: boolean;
  linkOf: (story: Entry) => string;
  onChoose: (story: Entry) => void;
  /** Called when a story is chosen with a click or Enter, rather than passed with an arrow. */
  onCommit?: () => void;
  ref?: Ref<TreeHandle>;
}

export function StoryTree({ stories, current, unfolded, linkOf, onChoose, onCommit, ref }: Props) {
  const tree = useRef<HTMLDivElement>(null);
  const around = current ? groupsOf(current) : [];
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [cursor, setCursor] = useState(current?.id);
  const [revealed, setRevealed] = useState<Entry>();
  if (current !== revealed) {
    setRevealed(current);
    setCursor(current?.id);
    setToggled({ ...toggled, ...Object.fromEntries(around.map((group) => [group, true])) });
  }
  const rows = toRows(stories, (group) => toggled[group] ?? (unfolded || !group.includes("/")));
  const stop = rows.find(({ key }) => key === cursor) ?? rows[0];

  const elementOf = (key = "") => tree.current?.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  const toggle = ({ key, open }: Row) => setToggled({ ...toggled, [key]: !open });

  function go(row: Row | undefined) {
    if (!row) return;
    elementOf(row.key)?.focus();
    if (row.story) onChoose(row.story);
  }

  useImperativeHandle(ref, () => ({
    enter: () => go(rows.find(({ key }) => key === current?.id) ?? rows.find(({ story }) => story)),
  }));

  useEffect(() => {
    const element = elementOf(current?.id);
    if (tree.current?.contains(document.activeElement)) element?.focus();
    element?.scrollIntoView({ block: "nearest" });
  }, [current]);

  function activate(row: Row) {
    go(row);
    if (row.story) onCommit?.();
    else toggle(row);
  }

  function onKeyDown(event: KeyboardEvent, row: Row, index: number) {
    const moves: Record<string, () => void> = {
      ArrowDown: () => go(rows[index + 1]),
      ArrowUp: () => go(rows[index - 1]),
      Home: () => go(rows[0]),
      End: () => go(rows.at(-1)),
      ArrowRight: () => (row.open ? go(rows[index + 1]) : row.story || toggle(row)),
      ArrowLeft: () => (row.open ? toggle(row) : go(rows.find(({ key }) => key === row.parent))),
      Enter: () => activate(row),
      " ": () => activate(row),
    };
    const move = moves[event.key];
    if (!move || event.metaKey || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    move();
  }

  function onClick(event: MouseEvent, row: Row) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    activate(row);
  }

  return (
    <div ref={tree} role="tree" aria-label="Stories" className="min-h-0 flex-1 scroll-py-8 overflow-y-auto px-2.5 pb-3">
      {rows.map((row, index) => (
        <a
          key={row.key}
          data-key={row.key}
          href={row.story && linkOf(row.story)}
          role="treeitem"
          aria-level={row.level}
          aria-posinset={row.position}
          aria-setsize={row.siblings}
          aria-expanded={row.open}
          aria-selected={row.story && row.story === current}
          tabIndex={row === stop ? 0 : -1}
          onFocus={() => setCursor(row.key)}
          onKeyDown={(event) => onKeyDown(event, row, index)}
          onClick={(event) => onClick(event, row)}
          style={{ paddingLeft: 6 + Math.max(0, row.level - 2) * 20 }}
          className={clsx(
            "flex h-7 cursor-default items-center gap-1.5 rounded-md pr-2 -outline-offset-2 select-none hover:bg-hover aria-selected:bg-pressed aria-selected:font-medium aria-selected:text-ink",
            row.level === 1 ? "mt-2.5 text-xs font-medium text-muted" : "text-soft",
            !row.story && "font-medium",
          )}
        >
          <RowContent row={row} />
        </a>
      ))}
    </div>
  );
}

function RowContent({ row: { label, level, story, open = false, count } }: { row: Row }) {
  if (story) {
    return (
      <>
        <span title={label} className="flex-1 truncate">
          {label}
        </span>
        {story.tags.includes("play-fn") && <Play className="size-3 text-muted" />}
      </>
    );
  }
  return (
    <>
      {level > 1 && <Chevron open={open} />}
      <span className="truncate">{label}</span>
      {level === 1 && !open && <Chevron open={false} />}
      {!open && (
        <span aria-hidden className="ml-auto text-xs font-normal text-muted tabular-nums">
          {count}
        </span>
      )}
    </>
  );
}
