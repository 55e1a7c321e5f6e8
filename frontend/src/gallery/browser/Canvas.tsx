import { useLayoutEffect, useRef, useState } from "react";
import { type Entry, type Size, VIEWPORTS } from "../catalog";
import type { Report, Theme } from "../report";
import { type Check, Frame } from "./Frame";
import type { Width } from "./place";

const GAP = 16;
const CAPTION_HEIGHT = 26;

function useSize() {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setSize(entry?.contentRect));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return { element, size };
}

interface Props {
  story: Entry;
  args: string | undefined;
  viewport: Width | undefined;
  themes: Theme[];
  /** Names one playing of the story. Without it, nothing is loaded yet. */
  take: string | undefined;
  /** Hears from the first frame alone, since the second plays the same story. */
  onReport: (report: Report) => void;
  onCheck: (frame: number, check: Check | undefined) => void;
}

/** The story, once for each theme. */
export function Canvas({ story, args, viewport, themes, take, onReport, onCheck }: Props) {
  const { element, size } = useSize();
  const room = size && {
    width: Math.max(1, Math.floor((size.width - GAP * (themes.length - 1)) / themes.length)),
    height: Math.max(1, Math.floor(size.height - CAPTION_HEIGHT)),
  };
  return (
    <div
      ref={element}
      style={{ gap: GAP }}
      className="flex min-h-0 flex-1 items-center justify-center overflow-clip bg-sunken bg-[radial-gradient(var(--line)_1px,transparent_1px)] bg-size-[16px_16px] px-4 pt-4 pb-1"
    >
      {room &&
        take &&
        themes.map((theme, frame) => (
          <Frame
            key={`${take} ${frame}`}
            story={story}
            args={args}
            theme={theme}
            room={room}
            wanted={viewport === "fill" ? room : viewport ? VIEWPORTS[viewport] : story.viewport}
            onReport={frame === 0 ? onReport : undefined}
            onCheck={(check) => onCheck(frame, check)}
          />
        ))}
    </div>
  );
}
