import { clsx } from "clsx";
import { useClock } from "./clock";
import { duration, fullTime, relativeTime } from "./format";

/** A moment relative to now. With `ticking` it counts seconds. */
export function Time({ at, ticking, className }: { at: string; ticking?: boolean; className?: string }) {
  const words = useClock(ticking ? 1000 : 30_000, (now) => relativeTime(at, now));
  return (
    <time
      dateTime={at}
      // Wording the whole date is the slowest part of drawing a line of a list.
      onPointerEnter={({ currentTarget }) => currentTarget.setAttribute("title", fullTime(at))}
      className={clsx("whitespace-nowrap tabular-nums", className)}
    >
      {words}
    </time>
  );
}

export function Stopwatch({ since }: { since: string }) {
  const words = useClock(1000, (now) => duration(now - Date.parse(since)));
  return <span className="whitespace-nowrap tabular-nums">{words}</span>;
}
