import { type RefObject, useLayoutEffect, useState, useSyncExternalStore } from "react";

/** How far each list was scrolled, by its visit, so that going back returns to the place. */
const scrolled = new Map<string, number>();

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

/**
 * Which lines of one height a scrolling element can show. It is taken to be as tall as the window,
 * so nothing is measured and the list is laid out once.
 */
export function useLinesInView(scroller: RefObject<HTMLElement | null>, visit: string, lineHeight: number) {
  const [offset] = useState(scrolled.get(visit) ?? 0);
  const [first, setFirst] = useState(Math.floor(offset / lineHeight));
  const height = useSyncExternalStore(onResize, () => innerHeight);

  useLayoutEffect(() => {
    if (offset === 0 || !scroller.current) return;
    scroller.current.scrollTop = offset;
    // The list may have become too short for that.
    setFirst(Math.floor(scroller.current.scrollTop / lineHeight));
  }, [scroller, offset, lineHeight]);

  function onScroll() {
    const top = Math.max(scroller.current?.scrollTop ?? 0, 0);
    scrolled.set(visit, top);
    setFirst(Math.floor(top / lineHeight));
  }

  return { first, last: first + Math.floor(height / lineHeight), onScroll };
}
