import { clsx } from "clsx";
import type { ReactNode } from "react";

/** A program's exact text, in a box that scrolls. */
export function Output({ label, tall, children }: { label: string; tall?: boolean; children: ReactNode }) {
  return (
    <figure
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
      tabIndex={0}
      className={clsx("overflow-y-auto rounded-md border bg-sunken px-3 py-2", tall ? "max-h-[60vh]" : "max-h-64")}
    >
      {!tall && (
        <p aria-hidden className="float-right ml-3 text-xs text-muted select-none">
          {label}
        </p>
      )}
      <pre className="font-mono text-xs wrap-anywhere whitespace-pre-wrap text-soft">{children}</pre>
    </figure>
  );
}
