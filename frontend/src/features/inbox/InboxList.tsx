import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import { ArrowUpRight } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from "react";
import { useAgent, usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { Chevron } from "@/ui/Fold";
import { arrowStep, useShortcut } from "@/ui/keyboard";
import { Avatar, Badge } from "@/ui/marks";
import { Time } from "@/ui/Time";
import { Answer } from "./Answer";
import { labelOf } from "./label";
import type { Entry } from "./queries";

interface Props {
  entries: Entry[];
  /** For going through them all: the first starts open, and answering one opens the next. */
  working?: boolean;
}

/** Items as rows, of which one is open to be answered. An item that arrives never displaces the open one. */
export function InboxList({ entries, working = false }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const [open, setOpen] = useState({ key: working ? entries[0]?.key : undefined, index: 0, followed: false });
  const found = entries.findIndex(({ key }) => key === open.key);
  if (open.key && found < 0) {
    const index = Math.min(open.index, entries.length - 1);
    setOpen({ key: working ? entries[index]?.key : undefined, index, followed: true });
  } else if (found >= 0 && found !== open.index) {
    setOpen({ ...open, index: found, followed: false });
  }

  const heading = (index: number) => list.current?.children[index]?.querySelector("button");
  useEffect(() => {
    // The button that was pressed has gone with its item.
    if (open.followed && document.activeElement === document.body) heading(open.index)?.focus();
  });

  function move(from: number, step: number) {
    const index = from + step;
    if (!entries[index]) return;
    setOpen({ key: entries[index].key, index, followed: false });
    heading(index)?.focus();
  }
  useShortcut(working ? ["j"] : [], () => move(open.index, open.key ? 1 : 0));
  useShortcut(working ? ["k"] : [], () => move(open.index, -1));

  function onArrow(event: KeyboardEvent, index: number) {
    const step = arrowStep(event);
    if (step === 0) return;
    event.preventDefault();
    move(index, step);
  }

  // The next item takes the place of an answered one, where the second half of a double click would answer it too.
  function ignoreRepeat(event: MouseEvent) {
    if (event.detail < 2 || !(event.target as Element).closest("button:not([aria-expanded])")) return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <ul ref={list} aria-label="Waiting for you" onClickCapture={ignoreRepeat} className="card divide-y">
      {entries.map((entry, index) => (
        <Row
          key={entry.key}
          entry={entry}
          open={entry.key === open.key}
          onToggle={() => setOpen({ key: entry.key === open.key ? undefined : entry.key, index, followed: false })}
          onKeyDown={(event) => onArrow(event, index)}
        />
      ))}
    </ul>
  );
}

interface RowProps {
  entry: Entry;
  open: boolean;
  onToggle: () => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

function Row({ entry, open, onToggle, onKeyDown }: RowProps) {
  const { title, summary, identifier } = entry;
  const agent = useAgent(entry.agentId);
  const params = usePrefix();
  const { label, tone } = labelOf(entry);
  return (
    <li className="rounded-[inherit] not-first:rounded-t-none not-last:rounded-b-none">
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        onKeyDown={onKeyDown}
        className="row w-full rounded-[inherit] py-2 text-left"
      >
        <Chevron open={open} />
        <span className="flex min-w-0 flex-1 flex-col">
          <Clipped className="font-medium">{title}</Clipped>
          <Clipped className={clsx("text-muted", open && "hidden")}>{summary}</Clipped>
        </span>
        <Badge tone={tone}>{label}</Badge>
        <span className="flex w-4.5 shrink-0 items-center gap-1.5 text-soft max-sm:hidden lg:ml-1 lg:w-20">
          {agent && (
            <>
              <Avatar name={agent.name} />
              <Clipped className="max-lg:sr-only">{agent.name}</Clipped>
            </>
          )}
        </span>
        <Time at={entry.since} className="min-w-14 shrink-0 text-right text-xs text-muted max-sm:hidden" />
      </button>
      {open && (
        <div className="space-y-3 px-3 pt-1 pb-3 sm:pl-9">
          <Answer entry={entry} />
          {identifier && (
            <Link
              to="/$prefix/issues/$identifier"
              params={{ ...params, identifier }}
              className="flex h-6 w-fit items-center gap-1 rounded-sm text-muted hover:text-ink"
            >
              Open {identifier} <ArrowUpRight className="size-3.5" />
            </Link>
          )}
        </div>
      )}
    </li>
  );
}
