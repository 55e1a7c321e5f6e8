import { clsx } from "clsx";
import { Check, MessageSquarePlus } from "lucide-react";
import { Fragment, type KeyboardEvent, useRef, useState } from "react";
import { arrowStep } from "@/ui/keyboard";
import { LINE_LOOKS, type Patch, type PatchLine, visible } from "./diff";
import { LineCommentForm } from "./LineCommentForm";

const keyOf = (line: PatchLine) => `${line.old ?? ""}:${line.new ?? ""}`;

interface Props {
  taskId: string;
  path: string;
  patch: Patch;
}

/** A file's changed lines. They are one stop for Tab, and the arrow keys move among them. */
export function Lines({ taskId, path, patch }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState<string>();
  const [writingAt, setWritingAt] = useState<string>();
  const [sent, setSent] = useState<{ at: string; body: string; id: string }[]>([]);
  const keys = patch.hunks.flatMap(({ lines }) => lines.map(keyOf));
  const tabStop = focused && keys.includes(focused) ? focused : keys[0];
  const focus = (key?: string) => frame.current?.querySelector<HTMLElement>(`[data-line="${key}"]`)?.focus();

  function move(event: KeyboardEvent, from: string) {
    const step = arrowStep(event);
    if (step === 0) return;
    event.preventDefault();
    focus(keys[keys.indexOf(from) + step]);
  }

  function stopWriting() {
    focus(writingAt);
    setWritingAt(undefined);
  }

  function row(line: PatchLine) {
    const key = keyOf(line);
    const look = LINE_LOOKS[line.old && line.new ? "same" : line.new ? "added" : "removed"];
    return (
      <Fragment key={key}>
        <div className={clsx("group flex font-mono text-xs leading-6", look.row)}>
          <button
            type="button"
            data-line={key}
            tabIndex={key === tabStop ? 0 : -1}
            aria-label={`Comment on ${line.new ? `line ${line.new}` : `removed line ${line.old}`}`}
            onFocus={() => setFocused(key)}
            onKeyDown={(event) => move(event, key)}
            onClick={() => setWritingAt(key)}
            className="flex h-6 w-16 shrink-0 items-center justify-between pr-1 pl-2 text-muted tabular-nums -outline-offset-2 select-none hover:bg-pressed"
          >
            <MessageSquarePlus className="invisible size-3.5 text-accent-ink group-focus-within:visible group-hover:visible" />
            {line.new ?? line.old}
          </button>
          <span className={clsx("w-5 shrink-0 text-center select-none", look.ink)}>{look.sign}</span>
          <code className="min-w-0 flex-1 pr-3 whitespace-pre-wrap wrap-anywhere [tab-size:4]">
            {visible(line.text)}
            {line.noNewline && <span className="ml-3 font-sans text-muted select-none">no line break at the end</span>}
          </code>
        </div>
        {sent
          .filter(({ at }) => at === key)
          .map(({ id, body }) => (
            <p key={id} role="status" className="flex gap-2 border-y bg-sunken px-3.5 py-2">
              <Check className="mt-0.5 text-good" />
              <span className="min-w-0 whitespace-pre-wrap">
                <span className="text-muted">Sent to the agent: </span>
                <bdi>{body}</bdi>
              </span>
            </p>
          ))}
        {writingAt === key && (
          <LineCommentForm
            taskId={taskId}
            path={path}
            line={line}
            onSent={(id, body) => setSent((earlier) => [...earlier, { at: key, body, id }])}
            onClose={stopWriting}
          />
        )}
      </Fragment>
    );
  }

  return (
    <div ref={frame}>
      {patch.hunks.map(({ heading, lines }, index) => (
        <Fragment key={lines[0] && keyOf(lines[0])}>
          {(heading || index > 0) && (
            <p className="truncate bg-sunken pr-3 pl-21 font-mono text-xs leading-6 text-muted">⋯ {visible(heading)}</p>
          )}
          {lines.map(row)}
        </Fragment>
      ))}
      {patch.truncated && (
        <p className="border-t bg-sunken px-3.5 py-2 text-muted">
          The rest of this file’s changes are too long to show.
        </p>
      )}
    </div>
  );
}
