import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Priority, TaskStatus } from "@/api/types";
import { PRIORITY_NAMES, STATUS_NAMES } from "./vocabulary";

const ring = <circle cx="8" cy="8" r="6.25" />;

const STATUS_SHAPES: Record<TaskStatus, { colour: string; shape: ReactNode }> = {
  backlog: { colour: "text-muted", shape: <circle cx="8" cy="8" r="6.25" pathLength="24" strokeDasharray="0.7 2.3" /> },
  todo: { colour: "text-muted", shape: ring },
  in_progress: {
    colour: "text-accent-ink",
    shape: (
      <>
        {ring}
        <path d="M8 4a4 4 0 0 1 0 8z" fill="currentColor" stroke="none" />
      </>
    ),
  },
  in_review: {
    colour: "text-warn",
    shape: (
      <>
        {ring}
        <path d="M8 4a4 4 0 1 1-4 4h4z" fill="currentColor" stroke="none" />
      </>
    ),
  },
  blocked: {
    colour: "text-bad",
    shape: (
      <>
        {ring}
        <path d="M5.5 8h5" />
      </>
    ),
  },
  done: {
    colour: "text-good",
    shape: (
      <>
        <circle cx="8" cy="8" r="6.25" fill="currentColor" />
        <path d="m5.2 8.2 1.9 1.9 3.7-4" className="stroke-surface" />
      </>
    ),
  },
  cancelled: {
    colour: "text-muted",
    shape: (
      <>
        <circle cx="8" cy="8" r="6.25" fill="currentColor" />
        <path d="m5.8 5.8 4.4 4.4m0-4.4-4.4 4.4" className="stroke-surface" />
      </>
    ),
  },
};

/** Without `labelled`, the icon is decoration beside the status's name. */
export function StatusIcon({ status, labelled }: { status: TaskStatus; labelled?: boolean }) {
  const { colour, shape } = STATUS_SHAPES[status];
  return (
    <svg
      viewBox="0 0 16 16"
      role="img"
      aria-label={STATUS_NAMES[status]}
      aria-hidden={!labelled}
      fill="none"
      stroke="currentColor"
      strokeWidth="1.5"
      strokeLinecap="round"
      strokeLinejoin="round"
      className={clsx("size-4 shrink-0", colour)}
    >
      {shape}
    </svg>
  );
}

const BARS = { low: 1, medium: 2, high: 3 };

export function PriorityIcon({ priority, labelled }: { priority: Priority; labelled?: boolean }) {
  return (
    <svg
      viewBox="0 0 16 16"
      role="img"
      aria-label={`${PRIORITY_NAMES[priority]} priority`}
      aria-hidden={!labelled}
      className="size-4 shrink-0"
    >
      {priority === "critical" ? (
        <>
          <rect x="1.5" y="1.5" width="13" height="13" rx="3.5" className="fill-bad" />
          <path d="M8 4.8v3.6m0 2.7v.1" strokeWidth="1.8" strokeLinecap="round" className="stroke-surface" />
        </>
      ) : (
        [1, 2, 3].map((bar) => (
          <rect
            key={bar}
            x={bar * 4.5 - 2.5}
            y={11 - bar * 3}
            width="3"
            height={bar * 3 + 2.5}
            rx="1"
            className={bar <= BARS[priority] ? "fill-muted" : "fill-line-strong"}
          />
        ))
      )}
    </svg>
  );
}
