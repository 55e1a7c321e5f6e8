import { useEffect, useRef } from "react";

const NEAR_END_PX = 24;

/**
 * Keeps the end of a growing story in view, for as long as the user leaves it there.
 * A story opens at its end only if something is happening there.
 */
export function useFollow(happening: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(happening);

  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const growth = new ResizeObserver(() => {
      if (following.current) element.scrollTop = element.scrollHeight;
    });
    growth.observe(element.firstElementChild);

    let lastTop = element.scrollTop;
    const onScroll = () => {
      if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX) following.current = true;
      else if (element.scrollTop < lastTop) following.current = false;
      lastTop = element.scrollTop;
    };
    // What the user unfolds or edits should stay where it is.
    const onClick = () => {
      following.current = false;
    };
    const listening = new AbortController();
    element.addEventListener("scroll", onScroll, listening);
    element.addEventListener("click", onClick, listening);
    return () => {
      growth.disconnect();
      listening.abort();
    };
  }, []);

  function toEnd() {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  return { scroller, toEnd };
}
