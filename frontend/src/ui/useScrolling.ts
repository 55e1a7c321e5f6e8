import { useEffect, useState } from "react";

const REST_MS = 200;

/** Whether anything on the page is being scrolled. */
export function useScrolling(): boolean {
  const [scrolling, setScrolling] = useState(false);
  useEffect(() => {
    let rest: ReturnType<typeof setTimeout>;
    const onScroll = () => {
      setScrolling(true);
      clearTimeout(rest);
      rest = setTimeout(() => setScrolling(false), REST_MS);
    };
    document.addEventListener("scroll", onScroll, { capture: true });
    return () => {
      clearTimeout(rest);
      document.removeEventListener("scroll", onScroll, { capture: true });
    };
  }, []);
  return scrolling;
}
