import { clsx } from "clsx";
import { type ReactNode, type UIEvent, useEffect, useRef, useState } from "react";
import { useShortcut } from "@/ui/keyboard";
import { Divider } from "./Divider";
import { Hint } from "./marks";
import type { Change, Image, Pair } from "./report";
import type { Source } from "./source";

export type Mode = "sides" | "slider" | "difference";

const SLIDER_STEP = 5;
const SCROLL_STEP = 120;

interface CapturesProps {
  pair: Pair;
  kind: Change["kind"];
  mode: Mode;
  actualSize: boolean;
  baseRef: string;
  address: Source["address"];
  /** Shown above the captures. */
  children: ReactNode;
}

type Size = Pick<Image, "width" | "height">;

const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;

export function Captures({ pair, kind, mode, actualSize, baseRef, address, children }: CapturesProps) {
  const { before, after, difference } = pair;
  const [split, setSplit] = useState(50);
  const scroller = useRef<HTMLElement>(null);
  const firstDifference = useRef<HTMLSpanElement>(null);
  const view = before && after ? mode : "sides";
  // Both sides are drawn to one scale, so that a change of size shows.
  const size = {
    width: Math.max(before?.width ?? 1, after?.width ?? 1),
    height: Math.max(before?.height ?? 1, after?.height ?? 1),
  };

  const slideTo = (share: number) => setSplit(Math.min(100, Math.max(0, share)));
  const sideways = (direction: number) =>
    view === "slider"
      ? slideTo(split + direction * SLIDER_STEP)
      : scroller.current?.querySelector("[data-pans]")?.scrollBy({ left: direction * SCROLL_STEP });
  useShortcut(["ArrowLeft"], () => sideways(-1));
  useShortcut(["ArrowRight"], () => sideways(1));
  useShortcut(["ArrowUp"], () => scroller.current?.scrollBy({ top: -SCROLL_STEP }));
  useShortcut(["ArrowDown"], () => scroller.current?.scrollBy({ top: SCROLL_STEP }));

  useEffect(() => {
    firstDifference.current?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [difference?.file, view, actualSize]);

  const layer = (image: Image | undefined, alt: string, className?: string) =>
    image && (
      <img
        key={image.file}
        src={address(image)}
        alt={alt}
        draggable={false}
        className={clsx("absolute top-0 left-0", className)}
        style={{ width: percent(image.width, size.width) }}
      />
    );
  const marker = difference && (
    <span
      ref={firstDifference}
      className="absolute scroll-mt-12 scroll-mb-28"
      style={{ top: percent(difference.top, size.height), left: percent(difference.left, size.width) }}
    />
  );
  const beforeLabel = <Label side={kind === "removed" ? "Removed" : "Before"} source={baseRef} image={before} />;
  const afterLabel = <Label side={kind === "added" ? "Added" : "After"} source="working tree" image={after} />;
  const frame = { size, actualSize };

  return (
    <section
      ref={scroller}
      aria-label="Captures"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
      tabIndex={0}
      className="min-h-0 flex-1 space-y-4 overflow-x-hidden overflow-y-auto bg-sunken p-4 -outline-offset-2 md:p-5"
    >
      {children}
      <div className="flex items-start justify-center gap-4 max-sm:flex-wrap">
        {!before && !after && <p className="py-16 text-muted">This story could not be captured.</p>}
        {view === "sides" && before && (
          <Frame {...frame} caption={beforeLabel}>
            {layer(before, "Before")}
            {marker}
          </Frame>
        )}
        {view === "sides" && after && (
          <Frame {...frame} caption={afterLabel}>
            {layer(after, "After")}
          </Frame>
        )}
        {view === "slider" && (
          <Frame
            {...frame}
            caption={
              <>
                {beforeLabel}
                <span className="flex gap-1">
                  <Hint>←</Hint> <Hint>→</Hint>
                </span>
                {afterLabel}
              </>
            }
          >
            <div className="absolute inset-0" style={{ clipPath: `inset(0 ${100 - split}% 0 0)` }}>
              {layer(before, "Before")}
            </div>
            <div className="absolute inset-0" style={{ clipPath: `inset(0 0 0 ${split}%)` }}>
              {layer(after, "After")}
            </div>
            <Divider split={split} onChange={slideTo} />
            {marker}
          </Frame>
        )}
        {view === "difference" && (
          <Frame {...frame} caption={<Label side="Differences" source="over the working tree" image={difference} />}>
            {layer(after, "After", "grayscale")}
            <div className="absolute inset-0 bg-surface/55" />
            {/* The glow keeps a single pixel visible when the capture is scaled down. */}
            {layer(difference, "The pixels that differ", "opacity-80 drop-shadow-[0_0_1px_#ff008c,0_0_2px_#ff008c]")}
            {marker}
          </Frame>
        )}
      </div>
    </section>
  );
}

function Label({ side, source, image }: { side: string; source: string; image?: Size }) {
  return (
    <span className="flex min-w-0 gap-2 whitespace-nowrap">
      <span className="font-medium text-ink">{side}</span>
      <span className="truncate">{source}</span>
      {image && <span className="tabular-nums max-sm:hidden">{`${image.width} × ${image.height}`}</span>}
    </span>
  );
}

interface FrameProps {
  size: Size;
  actualSize: boolean;
  caption: ReactNode;
  children: ReactNode;
}

/** Keeps both sides on the same part of their captures. */
function panTogether({ currentTarget }: UIEvent<HTMLElement>) {
  for (const other of currentTarget.closest("section")?.querySelectorAll("[data-pans]") ?? []) {
    if (Math.abs(other.scrollLeft - currentTarget.scrollLeft) >= 1) other.scrollLeft = currentTarget.scrollLeft;
  }
}

function Frame({ size, actualSize, caption, children }: FrameProps) {
  return (
    <figure className="min-w-0" style={{ width: size.width }}>
      <figcaption className="mb-2 flex items-center justify-between gap-3 text-xs text-muted">{caption}</figcaption>
      <div
        data-pans
        onScroll={panTogether}
        className={clsx("ring-1 ring-line-strong", actualSize && "overflow-x-auto")}
      >
        {/* The hatching shows where a smaller capture has no pixels. */}
        <div
          className="relative bg-[repeating-linear-gradient(135deg,var(--line)_0_1px,transparent_1px_7px)]"
          style={{ aspectRatio: `${size.width} / ${size.height}`, width: actualSize ? size.width : undefined }}
        >
          {children}
        </div>
      </div>
    </figure>
  );
}
