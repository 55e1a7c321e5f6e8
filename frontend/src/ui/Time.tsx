import { clsx } from "clsx";
import { useNow } from "./clock";
import { duration, fullTime, relativeTime } from "./format";

/** A moment relative to now. With `ticking` it counts seconds. */
export function Time({ at, ticking, className }: { at: string; ticking?: boolean; className?: string }) {
  const now = useNow(ticking ? 1000 : 30_000);
  return (
    <time dateTime={at} title={fullTime(at)} className={clsx("whitespace-nowrap tabular-nums", className)}>
      {relativeTime(at, now)}
    </time>
  );
}

export function Stopwatch({ since }: { since: string }) {
  return <span className="whitespace-nowrap tabular-nums">{duration(useNow(1000) - Date.parse(since))}</span>;
}
