import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import type { KeyboardEvent } from "react";
import type { Agent } from "@/api/types";
import { AgentStatus, statusName } from "@/features/agents/AgentStatus";
import { Byline } from "@/features/agents/Byline";
import { programName } from "@/features/agents/programs";
import { jobOf } from "@/features/agents/roles";
import { usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { Chevron } from "@/ui/Fold";
import { Avatar } from "@/ui/marks";
import type { Line } from "./tree";

/** Deeper rows would leave no room for a name, so they name their manager instead of moving further in. */
const DEEPEST_INDENT = 6;

interface Props {
  line: Line<Agent>;
  /** Whether this is the row that Tab stops at. */
  current: boolean;
  onFocus: () => void;
  onKeyDown: (event: KeyboardEvent) => void;
  onToggle: () => void;
}

const rail = "absolute left-3 border-line-strong";
const column = "relative w-4 shrink-0 self-stretch sm:w-7";

export function OrgRow({ line, current, onFocus, onKeyDown, onToggle }: Props) {
  const { agent, manager, level, position, siblings, team, expanded, matches } = line;
  const deep = level > DEEPEST_INDENT;
  const rails = line.rails.slice(0, DEEPEST_INDENT - 1).map((runsOn, index) => ({ runsOn, level: index + 1 }));
  const chainGoesOn = level >= DEEPEST_INDENT && (expanded || line.rails.slice(DEEPEST_INDENT - 1).includes(true));
  return (
    <Link
      to="/$prefix/agents/$urlKey"
      params={{ ...usePrefix(), urlKey: agent.urlKey }}
      role="treeitem"
      aria-level={level}
      aria-posinset={position}
      aria-setsize={siblings}
      aria-expanded={expanded}
      tabIndex={current ? 0 : -1}
      title={agent.name}
      onFocus={onFocus}
      onKeyDown={onKeyDown}
      className={clsx(
        "flex h-11 items-center rounded-md px-2 -outline-offset-2 sm:h-9",
        matches ? "bg-accent-wash" : "hover:bg-hover",
      )}
    >
      {rails.map(({ runsOn, level }) => (
        <span key={level} className={column}>
          {runsOn && <span className={clsx(rail, "inset-y-0 border-l")} />}
        </span>
      ))}
      <span className={column}>
        {(position < siblings || chainGoesOn) && <span className={clsx(rail, "inset-y-0 border-l")} />}
        <span className={clsx(rail, "top-0 right-0.5 h-1/2 rounded-bl-md border-b border-l")} />
      </span>
      <span className="relative mr-2.5 flex items-center self-stretch">
        {expanded && level < DEEPEST_INDENT && (
          <span className={clsx(rail, "top-[calc(50%+0.75rem)] bottom-0 border-l")} />
        )}
        <Avatar name={agent.name} size="medium" />
      </span>
      <span className="flex min-w-0 flex-1 max-sm:flex-col sm:items-baseline sm:gap-2.5">
        <Clipped className="font-medium sm:max-w-2/3 sm:shrink-0">{agent.name}</Clipped>{" "}
        <span className="flex min-w-0 text-xs text-muted">
          {agent.status !== "idle" && (
            <span className="font-medium whitespace-pre text-soft sm:hidden">{statusName(agent.status)} · </span>
          )}
          {deep ? (
            <span className="truncate">
              Under <bdi>{manager?.name}</bdi> · level {level}
            </span>
          ) : (
            <Byline job={jobOf(agent)}>{programName(agent.adapterType, agent.adapterConfig)}</Byline>
          )}
        </span>
      </span>
      {agent.status !== "idle" && (
        <span className="ml-2 flex max-sm:hidden">
          <AgentStatus status={agent.status} />
        </span>
      )}
      {expanded === undefined && <span className="w-13 shrink-0 max-sm:hidden" />}
      {expanded !== undefined && (
        // The arrow keys do the same, and a tree's item may hold no control of its own.
        <span
          aria-hidden
          title={expanded ? "Hide the team" : "Show the team"}
          onClick={(event) => {
            event.preventDefault();
            onToggle();
          }}
          className="ml-1 flex h-7 min-w-12 shrink-0 items-center justify-end gap-1 rounded-md pr-1 pl-2 text-xs text-muted tabular-nums hover:bg-pressed"
        >
          {team} <Chevron open={expanded} />
        </span>
      )}
    </Link>
  );
}
