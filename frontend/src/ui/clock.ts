import { useEffect, useReducer } from "react";

let source = () => Date.now();

/** The present in milliseconds. Nothing else in the interface may ask the system for it. */
export function now(): number {
  return source();
}

/** Replaces the clock, so that a screen can be rendered at a fixed time. */
export function setClock(clock: () => number): void {
  source = clock;
}

/** The present, rendering again every `interval` milliseconds. */
export function useNow(interval: number): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, interval);
    return () => clearInterval(timer);
  }, [interval]);
  return now();
}
