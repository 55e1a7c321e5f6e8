import { clsx } from "clsx";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { CostLine } from "@/features/budgets/queries";
import type { Measure } from "./measures";
import { buckets, type Period } from "./period";

/** The first round number at or above a value, for the top of the scale. */
function ceiling(value: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 0.02)));
  return ([2, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10) * magnitude;
}

interface Props {
  days: CostLine[];
  period: Period;
  measure: Measure;
  action: ReactNode;
}

/** Columns over time. The pointer or the arrow keys pick one, and a screen reader hears its figure. */
export function TimeChart({ days, period, measure, action }: Props) {
  const { unit, buckets: columns } = buckets(new Map(days.map((line) => [line.day ?? "", measure.of(line)])), period);
  const [picked, setPicked] = useState<number>();
  const last = columns.length - 1;
  const latest = Math.max(
    columns.findLastIndex(({ value }) => value > 0),
    0,
  );
  const index = Math.min(picked ?? latest, last);
  const current = columns[index];
  const reading = current && `${current.label}: ${measure.format(current.value)}`;
  const top = ceiling(Math.max(...columns.map(({ value }) => value)));
  const title = `${measure.label} by ${unit}`;

  function onKeyDown(event: KeyboardEvent) {
    const [before, after] = [index - 1, index + 1];
    const next = { ArrowLeft: before, ArrowDown: before, ArrowRight: after, ArrowUp: after, Home: 0, End: last }[
      event.key
    ];
    if (next === undefined) return;
    event.preventDefault();
    setPicked(Math.min(Math.max(next, 0), last));
  }

  return (
    <div className="card p-4 pt-3">
      <div className="mb-4 flex items-center gap-x-2">
        <div className="flex min-w-0 flex-1 flex-wrap gap-x-3">
          <h3 className="font-medium">{title}</h3>
          <span aria-hidden className="text-muted tabular-nums">
            {reading}
          </span>
        </div>
        {action}
      </div>
      <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5 text-xs text-muted tabular-nums">
        <div aria-hidden className="-my-2 flex flex-col justify-between text-right">
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{measure.format(mark)}</span>
          ))}
        </div>
        <div
          role="slider"
          tabIndex={0}
          aria-label={title}
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={index}
          aria-valuetext={reading}
          onKeyDown={onKeyDown}
          onPointerLeave={() => setPicked(undefined)}
          className="relative flex h-36 border-y border-b-line-strong outline-offset-4 before:absolute before:inset-x-0 before:top-1/2 before:border-t before:border-line"
        >
          {columns.map(({ label, value }, at) => (
            <div
              key={label}
              onPointerEnter={() => setPicked(at)}
              className={clsx("relative flex min-w-0 flex-1 items-end justify-center", at === picked && "bg-hover")}
            >
              <div
                style={{ height: `${(value / top) * 100}%` }}
                className={clsx(
                  "w-[70%] max-w-10 rounded-t-xs forced-colors:bg-[CanvasText]",
                  value > 0 && "min-h-0.5",
                  at === picked ? "bg-accent-ink" : "bg-accent",
                )}
              />
            </div>
          ))}
        </div>
        <div aria-hidden className={clsx("col-start-2 flex", last > 0 ? "justify-between" : "justify-center")}>
          <span>{columns[0]?.label}</span>
          {last > 0 && <span>{columns[last]?.label}</span>}
        </div>
      </div>
    </div>
  );
}
