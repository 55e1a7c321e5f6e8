import { useEffect, useEffectEvent, useRef, useState } from "react";
import { capitalised } from "@/ui/format";
import type { Entry, Size } from "../catalog";
import type { Audit, Report, Theme } from "../report";
import { frameAddress } from "./place";

/** axe holds up the whole page while it runs, so it waits until the user seems to be staying. */
const AUDIT_DELAY_MS = 350;

/** A tall story is shown in a shorter frame rather than any smaller than this. */
const LEGIBLE_SCALE = 0.55;

const UNLOADED: Report = {
  state: "failed",
  failure: "The story couldn’t be loaded. Check that Paperclip Desktop is still running.",
  controls: [],
  steps: [],
  requests: [],
  consoleErrors: [],
};

/** One frame's audit, or why there is none. */
export interface Check {
  theme: Theme;
  result: Audit | Error;
  page: Document;
}

interface Props {
  story: Entry;
  args: string | undefined;
  theme: Theme;
  room: Size;
  wanted: Size;
  onReport?: (report: Report) => void;
  onCheck: (check: Check | undefined) => void;
}

/** One playing of a story. It is scaled down to fit the room. */
export function Frame({ story, args, theme, room, wanted, onReport, onCheck }: Props) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [address] = useState(() => frameAddress(story.id, theme, args));
  const [playing, setPlaying] = useState(true);

  // A play function is written for its story's own size, and might not find its buttons at another.
  const scripted = playing && story.tags.includes("play-fn");
  const { width, height } = scripted ? story.viewport : wanted;
  const scale = Math.min(1, room.width / width, Math.max(room.height / height, LEGIBLE_SCALE));
  const shownHeight = Math.min(height, Math.round(room.height / scale));

  function hear(report: Report) {
    setPlaying(report.state === "playing");
    onReport?.(report);
  }
  const onMessage = useEffectEvent(({ source, origin, data }: MessageEvent<Report>) => {
    if (source === frame.current?.contentWindow && origin === location.origin) hear(data);
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("message", (event) => onMessage(event), listening);
    return () => listening.abort();
  }, []);

  const check = useEffectEvent(onCheck);
  useEffect(() => {
    check(undefined);
    const page = frame.current?.contentDocument;
    page?.documentElement?.setAttribute("data-theme", theme);
    if (playing || !page) return;
    let current = true;
    const timer = setTimeout(async () => {
      const result = await page.defaultView?.auditStory?.().catch((error: unknown) => new Error(String(error)));
      if (current && result) check({ theme, result, page });
    }, AUDIT_DELAY_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [playing, theme, width]);

  return (
    <figure className="shrink-0">
      <div
        data-theme={theme}
        style={{ width: width * scale, height: shownHeight * scale }}
        className="overflow-clip rounded-lg bg-surface shadow-rest ring-1 ring-muted/30"
      >
        <iframe
          ref={frame}
          src={address}
          title={`${story.name}, ${theme}`}
          onLoad={({ currentTarget }) => currentTarget.contentDocument?.getElementById("root") || hear(UNLOADED)}
          style={{ width, height: scripted ? height : shownHeight, transform: `scale(${scale})` }}
          className="max-w-none origin-top-left"
        />
      </div>
      <figcaption className="h-6.5 w-0 min-w-full truncate pt-1.5 text-center text-xs text-muted tabular-nums">
        {capitalised(theme)} · {width} × {shownHeight}
        {scale < 1 && ` at ${Math.round(scale * 100)}%`}
      </figcaption>
    </figure>
  );
}
