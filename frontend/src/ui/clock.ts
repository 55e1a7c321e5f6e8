import { useEffect, useEffectEvent, useReducer } from "react";

let source = () => Date.now();

/** The present in milliseconds. Whatever is shown takes it from here, so that the gallery can fix it. */
export function now(): number {
  return source();
}

/** Replaces the clock, so that a screen can be rendered at a fixed time. */
export function setClock(clock: () => number): void {
  source = clock;
}

/** One timer serves all who share an interval, so that a list of times wakes the page once. */
const tickers = new Map<number, { timer: ReturnType<typeof setInterval>; listeners: Set<() => void> }>();

function every(interval: number, listener: () => void): () => void {
  const ticker = tickers.get(interval) ?? {
    listeners: new Set(),
    timer: setInterval(() => {
      for (const tick of tickers.get(interval)?.listeners ?? []) tick();
    }, interval),
  };
  tickers.set(interval, ticker);
  ticker.listeners.add(listener);
  return () => {
    ticker.listeners.delete(listener);
    if (ticker.listeners.size > 0) return;
    clearInterval(ticker.timer);
    tickers.delete(interval);
  };
}

/** What `read` makes of the present. It looks every `interval` milliseconds, and renders only for another answer. */
export function useClock<T>(interval: number, read: (now: number) => T): T {
  const [, render] = useReducer((count: number) => count + 1, 0);
  const shown = read(now());
  const look = useEffectEvent(() => read(now()) !== shown && render());
  useEffect(() => every(interval, look), [interval]);
  return shown;
}

/** The present, rendering again every `interval` milliseconds. */
export function useNow(interval: number): number {
  return useClock(interval, (present) => present);
}
