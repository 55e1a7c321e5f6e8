import { Search, UserRound } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Agent } from "@/api/types";
import { Button } from "@/ui/Button";
import { plural } from "@/ui/format";
import { arrowStep, isEnter } from "@/ui/keyboard";
import { Nothing } from "@/ui/states";
import { OrgRow } from "./OrgRow";
import { type Line, linesOf } from "./tree";

/** Who reports to whom, as an outline: it grows downwards alone, however wide the company is. */
export function OrgChart({ agents }: { agents: Agent[] }) {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const [search, setSearch] = useState("");
  const [focusedId, setFocusedId] = useState<string>();
  const tree = useRef<HTMLDivElement>(null);
  const lines = linesOf(agents, collapsed, search);
  const searching = search.trim() !== "";
  const indexOf = (id?: string) => lines.findIndex(({ agent }) => agent.id === id);
  const rowAt = (index: number) => tree.current?.querySelectorAll("a")[index];
  const tabStop = Math.max(indexOf(focusedId), 0);
  const managers = lines.filter(({ expanded }) => expanded !== undefined);

  function toggle({ agent: { id } }: Line<Agent>) {
    const next = new Set(collapsed);
    if (!next.delete(id)) next.add(id);
    setCollapsed(next);
  }

  function onRowKey(event: KeyboardEvent, line: Line<Agent>, index: number) {
    const focus = (to: number) => rowAt(to)?.focus();
    const moves: Record<string, () => void> = {
      ArrowDown: () => focus(index + 1),
      ArrowUp: () => focus(index - 1),
      Home: () => focus(0),
      End: () => focus(lines.length - 1),
      ArrowRight: () => (line.expanded === false ? toggle(line) : line.expanded && focus(index + 1)),
      ArrowLeft: () => (line.expanded && !searching ? toggle(line) : focus(indexOf(line.manager?.id))),
    };
    if (event.altKey || event.metaKey || !moves[event.key]) return;
    event.preventDefault();
    moves[event.key]?.();
  }

  function onSearchKey(event: KeyboardEvent) {
    if (arrowStep(event) <= 0 && !isEnter(event)) return;
    event.preventDefault();
    rowAt(searching ? lines.findIndex(({ matches }) => matches) : 0)?.focus();
  }

  const allOpen = managers.every(({ expanded }) => expanded);
  return (
    <div>
      <div className="mb-4 flex items-center gap-2">
        <label className="control flex h-8 items-center gap-2 outline-accent-ink focus-within:outline-2">
          <Search className="size-3.5 text-muted" />
          <input
            dir="auto"
            aria-label="Find an agent"
            placeholder="Find an agent"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            onKeyDown={onSearchKey}
            className="w-0 flex-1 outline-none"
          />
          <span role="status" className="text-xs text-muted tabular-nums">
            {searching
              ? `${lines.filter(({ matches }) => matches).length} of ${agents.length}`
              : plural(agents.length, "agent")}
          </span>
        </label>
        <Button
          disabled={searching || managers.length === 0}
          onClick={() => setCollapsed(new Set(allOpen ? managers.map(({ agent }) => agent.id) : []))}
        >
          {allOpen ? "Collapse all" : "Expand all"}
        </Button>
      </div>
      {lines.length === 0 ? (
        <Nothing>
          Nobody’s name or title matches “<bdi>{search.trim()}</bdi>”.
        </Nothing>
      ) : (
        <>
          <p className="flex items-center gap-2.5 px-2 pt-1.5 font-medium">
            <span className="grid size-6 place-items-center rounded-full bg-pressed text-soft">
              <UserRound className="size-3.5" />
            </span>
            You <span className="text-xs font-normal text-muted">The board</span>
          </p>
          <div ref={tree} role="tree" aria-label="Who reports to whom">
            {lines.map((line, index) => (
              <OrgRow
                key={line.agent.id}
                line={line}
                current={index === tabStop}
                onFocus={() => setFocusedId(line.agent.id)}
                onKeyDown={(event) => onRowKey(event, line, index)}
                onToggle={() => toggle(line)}
              />
            ))}
          </div>
        </>
      )}
    </div>
  );
}
