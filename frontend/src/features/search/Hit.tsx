import { useLocation } from "@tanstack/react-router";
import { type ReactNode, useEffect, useRef } from "react";

declare module "@tanstack/react-router" {
  interface HistoryState {
    /** The words that a search matched, as they stand in the text. */
    found?: string;
  }
}

/** The name of the comment or document that the address leads to, or an empty one. */
export function useHit(): string {
  return useLocation({ select: ({ hash }) => hash });
}

/** A part of a task's page that a search can lead to. It starts afresh when it becomes the hit. */
export function Hit({ name, children }: { name: string; children: ReactNode }) {
  return useHit() === name ? <Shown>{children}</Shown> : children;
}

function Shown({ children }: { children: ReactNode }) {
  const frame = useRef<HTMLDivElement>(null);
  const found = useLocation({ select: ({ state }) => state.found });
  useEffect(() => {
    const passages = [...(frame.current?.querySelectorAll("p, li, tr, pre, h1, h2, h3, h4") ?? [])];
    const passage = passages.find(({ textContent }) => found && textContent?.includes(found)) ?? passages[0];
    frame.current?.focus({ preventScroll: true });
    (passage ?? frame.current)?.scrollIntoView({ block: "center" });
  }, [found]);
  return (
    <div
      ref={frame}
      tabIndex={-1}
      aria-current="location"
      className="rounded-lg bg-accent-wash ring-6 ring-accent-wash outline-none"
    >
      {children}
    </div>
  );
}
