import { clsx } from "clsx";
import { spellOut } from "./request";

/** A program's text in the order of its bytes, with a name in place of each character that would not be seen. */
export function Exact({ text, className }: { text: string; className?: string }) {
  return (
    <code
      dir="ltr"
      className={clsx(
        "font-mono text-xs whitespace-break-spaces wrap-anywhere [tab-size:4] [unicode-bidi:isolate-override]",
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
