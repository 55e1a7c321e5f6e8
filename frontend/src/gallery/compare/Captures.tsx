import { clsx } from "clsx";
import { ChevronsLeftRight } from "lucide-react";
import { type CSSProperties, type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useShortcut } from "@/ui/keyboard";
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
      : scroller.current?.scrollBy({ left: direction * SCROLL_STEP });
  useShortcut(["ArrowLeft"], () => sideways(-1));
  useShortcut(["ArrowRight"], () => sideways(1));
  useShortcut(["ArrowUp"], () => scroller.current?.scrollBy({ top: -SCROLL_STEP }));
  useShortcut(["ArrowDown"], () => scroller.current?.scrollBy({ top: SCROLL_STEP }));

  useEffect(() => {
    firstDifference.current?.scrollIntoView({ block: "nearest" });
  }, [difference?.file, view, actualSize]);

  const layer = (image: Image | undefined, alt: string, className?: string, style?: CSSProperties) =>
    image && (
      <img
        key={image.file}
        src={address(image)}
        alt={alt}
        draggable={false}
        className={clsx("absolute top-0 left-0", className)}
        style={{ width: `${(100 * image.width) / size.width}%`, ...style }}
      />
    );
  const marker = difference && (
    <span
      ref={firstDifference}
      className="absolute scroll-mt-12 scroll-mb-40"
      style={{ top: `${(100 * difference.top) / size.height}%` }}
    />
  );
  const beforeLabel = <Label side="Before" source={baseRef} image={before} />;
  const afterLabel = <Label side="After" source="working tree" image={after} />;
  const frame = { size, actualSize };

  return (
    <section
      ref={scroller}
      aria-label="Captures"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
      tabIndex={0}
      className={clsx(
        "min-h-0 flex-1 space-y-4 overflow-y-auto bg-sunken p-4 -outline-offset-2 md:p-5",
        !actualSize && "overflow-x-hidden",
      )}
    >
      {children}
      <div className={clsx("flex items-start justify-center-safe gap-4", !actualSize && "max-sm:flex-wrap")}>
        {!before && !after && <p className="py-16 text-muted">This story could not be captured.</p>}
        {view === "sides" && before && (
          <Frame
            {...frame}
            caption={
              kind === "removed" ? <Label side="Removed" source={`as at ${baseRef}`} image={before} /> : beforeLabel
            }
          >
            {layer(before, "Before")}
          </Frame>
        )}
        {view === "sides" && after && (
          <Frame
            {...frame}
            caption={kind === "added" ? <Label side="Added" source="working tree" image={after} /> : afterLabel}
          >
            {layer(after, "After")}
            {marker}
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
            {layer(after, "After", "opacity-35 grayscale")}
            {/* The glow keeps a single pixel visible when the capture is scaled down. */}
            {layer(difference, "The pixels that differ", "opacity-80", {
              filter: "drop-shadow(0 0 1px #ff008c) drop-shadow(0 0 2px #ff008c)",
            })}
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
      <span className="truncate">
        {source}
        {image && ` · ${image.width} × ${image.height}`}
      </span>
    </span>
  );
}

interface FrameProps {
  size: Size;
  actualSize: boolean;
  caption: ReactNode;
  children: ReactNode;
}

function Frame({ size, actualSize, caption, children }: FrameProps) {
  return (
    <figure className={actualSize ? "shrink-0" : "min-w-0"} style={{ width: size.width }}>
      <figcaption className="mb-2 flex items-center justify-between gap-3 text-xs text-muted">{caption}</figcaption>
      {/* The hatching shows where a smaller capture has no pixels. */}
      <div
        className="relative bg-[repeating-linear-gradient(135deg,var(--line)_0_1px,transparent_1px_7px)] ring-1 ring-line-strong"
        style={{ aspectRatio: `${size.width} / ${size.height}` }}
      >
        {children}
      </div>
    </figure>
  );
}

/** The arrow keys reach it from anywhere on the screen, so it handles only the pointer and the ends. */
function Divider({ split, onChange }: { split: number; onChange: (split: number) => void }) {
  function follow(event: PointerEvent<HTMLElement>) {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onChange((100 * (event.clientX - left)) / width);
  }
  return (
    <div
      role="slider"
      tabIndex={0}
      aria-label="Share of the picture that shows before"
      aria-valuenow={Math.round(split)}
      onPointerDown={follow}
      onPointerMove={follow}
      onKeyDown={(event) => {
        if (event.key !== "Home" && event.key !== "End") return;
        event.preventDefault();
        onChange(event.key === "Home" ? 0 : 100);
      }}
      className="absolute inset-0 cursor-ew-resize touch-pan-y select-none"
    >
      <span className="absolute inset-y-0 -ml-px w-0.5 bg-accent" style={{ left: `${split}%` }}>
        <span className="sticky top-1/2 -ml-3.25 grid size-7 place-items-center rounded-full bg-accent text-white shadow-float">
          <ChevronsLeftRight />
        </span>
      </span>
    </div>
  );
}
