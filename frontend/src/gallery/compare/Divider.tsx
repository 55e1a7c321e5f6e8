import { ChevronsLeftRight } from "lucide-react";
import type { PointerEvent } from "react";

/** The arrow keys reach it from anywhere on the screen, so it handles only the pointer and the ends. */
export function Divider({ split, onChange }: { split: number; onChange: (split: number) => void }) {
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
