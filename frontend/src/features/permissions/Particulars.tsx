import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/Button";
import { wholeNumber } from "@/ui/format";
import { Exact } from "./Exact";
import type { PermissionRequest } from "./request";

const LINE_LOOKS: Record<string, string> = { "+": "bg-good-wash", "-": "bg-bad-wash", "@": "bg-sunken text-muted" };

/** All that a call would do, exactly. */
export function Particulars({ request }: { request: PermissionRequest }) {
  const { title, command, diffs = [], input, folder } = request;
  const inFolder = (path: string) => (folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path);
  return (
    <>
      {title && !command && diffs.length === 0 && <Exact text={title} className="block font-medium" />}
      {command && <Text label="Command" text={command} />}
      {diffs.map(({ path, patch }) => (
        <figure key={path + patch} className="overflow-hidden rounded-md border">
          <figcaption className="border-b bg-sunken px-3 py-1.5">
            <Exact text={inFolder(path)} className="font-medium" />
          </figcaption>
          {patch ? <Patch patch={patch} /> : <p className="px-3 py-1.5 text-muted">No changed lines were given.</p>}
        </figure>
      ))}
      {input && <Text label="Details" text={input} />}
      {folder && (
        <p className="text-xs text-muted">
          Its folder is <Exact text={folder} />
        </p>
      )}
    </>
  );
}

function Text({ label, text }: { label: string; text: string }) {
  return (
    <figure aria-label={label} className="overflow-hidden rounded-md border bg-sunken">
      <Lines text={text}>{(lines) => <Exact text={lines.join("\n")} className="block px-3 py-2 leading-5" />}</Lines>
    </figure>
  );
}

function Patch({ patch }: { patch: string }) {
  return (
    <Lines text={patch}>
      {(lines) =>
        lines.map((line, at) => (
          <Exact key={at} text={line} className={clsx("block min-h-5 px-3 leading-5", LINE_LOOKS[line.charAt(0)])} />
        ))
      }
    </Lines>
  );
}

const LINES_AT_FIRST = 40;
const LINES_AT_A_TIME = 2000;

/** Long text is cut with a button that counts what follows. A box that scrolls could hide its end unnoticed. */
function Lines({ text, children }: { text: string; children: (shown: string[]) => ReactNode }) {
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
