import { clsx } from "clsx";
import type { ReactNode } from "react";

/** One line of the user's text. It loses its end when it is too long, whichever way it is written. */
export function Clipped({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <span dir="auto" className={clsx("truncate text-left", className)}>
      {children}
    </span>
  );
}
