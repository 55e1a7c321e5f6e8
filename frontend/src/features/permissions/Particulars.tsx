import { clsx } from "clsx";
import { Exact, Lines } from "./Exact";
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
