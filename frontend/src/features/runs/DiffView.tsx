import { clsx } from "clsx";
import { useMemo } from "react";
import type { ToolCall } from "@/api/types";
import { LINE_LOOKS, visible } from "@/features/changes/diff";
import { type PatchRow, readPatch } from "./patch";
import { withinFolder } from "./steps";

type Diff = NonNullable<ToolCall["diffs"]>[number];

/** The changes that one tool call makes, file by file. Paths inside `folder` are shown from there. */
export function DiffView({ diffs, folder }: { diffs: Diff[]; folder?: string | null }) {
  return diffs.map(({ path, patch }, index) => (
    <FileDiff key={index} path={visible(withinFolder(path, folder))} patch={patch} />
  ));
}

function FileDiff({ path, patch }: Diff) {
  const rows = useMemo(() => readPatch(patch), [patch]);
  const count = (wanted: PatchRow["kind"]) => rows.filter(({ kind }) => kind === wanted).length;
  const [added, removed] = [count("added"), count("removed")];
  return (
    <div className="overflow-hidden rounded-md border font-mono text-xs">
      <p className="flex gap-2 bg-sunken px-3 py-1.5">
        <span className="min-w-0 flex-1 wrap-anywhere text-soft">{path}</span>
        {added > 0 && <span className="text-good">+{added}</span>}
        {removed > 0 && <span className="text-bad">−{removed}</span>}
      </p>
      {rows.length > 0 && (
        <figure
          aria-label={`Changes to ${path}`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
          tabIndex={0}
          className="max-h-80 overflow-y-auto border-t leading-5 -outline-offset-2"
        >
          {rows.map((row, index) => (
            <Row key={index} {...row} />
          ))}
        </figure>
      )}
    </div>
  );
}

function Row({ kind, number, text }: PatchRow) {
  if (kind === "remark") return <p className="px-3 font-sans wrap-anywhere text-muted">{visible(text)}</p>;
  const look = LINE_LOOKS[kind];
  return (
    <div className={clsx("flex", look.row)}>
      <span className="min-w-10 pl-2 text-right text-muted tabular-nums select-none">{number}</span>
      <span className={clsx("w-5 shrink-0 text-center select-none", look.ink)}>{look.sign}</span>
      <code className="min-w-0 flex-1 pr-3 whitespace-pre-wrap wrap-anywhere [tab-size:4]">{visible(text)}</code>
    </div>
  );
}
