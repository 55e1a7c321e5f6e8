import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/Button";
import { wholeNumber } from "@/ui/format";
import { spellOut } from "./request";

/** A program's text in the order of its bytes, with a name in place of each character that would not be seen. */
export function Exact({ text, className }: { text: string; className?: string }) {
  return (
    <code
      dir="ltr"
      className={clsx(
        "font-mono text-xs whitespace-break-spaces wrap-anywhere [font-variant-ligatures:none] [tab-size:4] [unicode-bidi:isolate-override]",
        className,
      )}
    >
      {spellOut(text).map((piece, at) =>
        at % 2 ? (
          <mark key={at} className="mx-px rounded-sm border border-warn/40 bg-warn-wash px-0.5 text-warn">
            {piece}
          </mark>
        ) : (
          piece
        ),
      )}
    </code>
  );
}

const LINES_AT_FIRST = 40;
const LINES_AT_A_TIME = 2000;

/** Long text is cut with a button that counts what follows. A box that scrolls could hide its end unnoticed. */
export function Lines({ text, children }: { text: string; children: (shown: string[]) => ReactNode }) {
  const [count, setCount] = useState(LINES_AT_FIRST);
  const lines = text.replace(/\n$/, "").split("\n");
  const hidden = lines.length - count;
  return (
    <>
      {children(lines.slice(0, count))}
      {hidden > 0 && (
        <div className="flex items-center justify-between gap-3 border-t bg-warn-wash py-1 pr-1 pl-3">
          {hidden === 1 ? "1 more line is" : `${wholeNumber(hidden)} more lines are`} not shown
          <Button size="small" onClick={() => setCount(count + LINES_AT_A_TIME)}>
            {hidden > LINES_AT_A_TIME ? "Show more" : "Show all"}
          </Button>
        </div>
      )}
    </>
  );
}
