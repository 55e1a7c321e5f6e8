import { Link, useLocation } from "@tanstack/react-router";
import { Pause, Play, Search, SquarePen } from "lucide-react";
import { CompanySwitcher } from "@/features/company/CompanySwitcher";
import { usePrefix, useStaff } from "@/features/company/context";
import { InboxCount } from "@/features/inbox/InboxCount";
import { useNewTask } from "@/features/tasks/newTask";
import { Clipped } from "@/ui/Clipped";
import { MODIFIER } from "@/ui/keyboard";
import { Avatar, Kbd, Pulse } from "@/ui/marks";
import { UPKEEP, WORK } from "./destinations";
import { usePause } from "./usePause";

const STAFF_SHOWN = 50;

const item =
  "flex h-7.5 w-full shrink-0 items-center gap-2.5 rounded-md px-2.5 text-left font-medium text-soft -outline-offset-2 hover:bg-hover aria-[current]:bg-pressed aria-[current]:text-ink [&>svg]:text-muted";

export function Sidebar({ onSearch, onNavigate }: { onSearch: () => void; onNavigate?: () => void }) {
  const params = usePrefix();
  const newTask = useNewTask();
  const pause = usePause();
  const staff = useStaff().slice(0, STAFF_SHOWN);
  // The router marks a link by its address, which leaves out the forms and the agents that have no link here.
  const section = useLocation({
    select: ({ pathname }) => {
      const [, , screen, key] = pathname.split("/");
      if (screen === "new-routine") return "Routines";
      return screen === "new-agent" || (screen === "agents" && !staff.some(({ urlKey }) => urlKey === key))
        ? "Agents"
        : "";
    },
  });

  const links = (destinations: typeof WORK | typeof UPKEEP) =>
    destinations.map(({ label, to, icon: Icon }) => (
      <Link
        key={to}
        to={to}
        params={params}
        activeOptions={{ exact: to === "/$prefix/agents", includeSearch: false }}
        aria-current={label === section || undefined}
        onClick={onNavigate}
        className={item}
      >
        <Icon /> {label} {to === "/$prefix/inbox" && <InboxCount />}
      </Link>
    ));

  return (
    <nav aria-label="Main" className="flex h-full flex-col gap-px overflow-y-auto px-2.5 pt-3.5 pb-3">
      <div className="mb-2.5">
        <CompanySwitcher />
      </div>
      <button
        type="button"
        onClick={() => newTask()}
        aria-keyshortcuts="c"
        className={`${item} card mb-1 h-8 text-ink`}
      >
        <SquarePen className="-ml-px" /> <span className="flex-1">New Task</span> <Kbd>C</Kbd>
      </button>
      <button type="button" onClick={onSearch} className={`${item} mb-3`}>
        <Search /> <span className="flex-1">Search</span> <Kbd>{`${MODIFIER} K`}</Kbd>
      </button>
      {/* The middle scrolls by itself, so that the switch that pauses everything stays in sight. */}
      <div className="flex min-h-20 flex-1 flex-col gap-px overflow-y-auto">
        {links(WORK)}
        {staff.length > 0 && <p className="mt-5 mb-1 px-2.5 text-xs font-medium text-muted">Team</p>}
        {staff.map(({ id, name, urlKey, status }) => (
          <Link
            key={id}
            to="/$prefix/agents/$urlKey"
            params={{ ...params, urlKey }}
            onClick={onNavigate}
            className={item}
          >
            <span className="-mx-px">
              <Avatar name={name} />
            </span>
            <Clipped className="flex-1">{name}</Clipped>
            {status === "running" && (
              <span role="img" aria-label="working" className="mr-1 flex">
                <Pulse />
              </span>
            )}
            {status === "paused" && <Pause role="img" aria-label="paused" className="size-3.5" />}
          </Link>
        ))}
      </div>
      <div className="h-2 shrink-0" />
      {links(UPKEEP)}
      <button type="button" onClick={pause.toggle} className={item}>
        {pause.paused ? <Play /> : <Pause />} {pause.label}
      </button>
    </nav>
  );
}
