import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Chevron } from "@/ui/Fold";
import { fileSize, wholeNumber } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { type ChangedFile, patchQuery, visible } from "./diff";
import { Lines } from "./Lines";

const STATUS_WORDS: Record<ChangedFile["status"], string> = {
  added: "New",
  modified: "",
  deleted: "Deleted",
  renamed: "Renamed",
};

export function LineCounts({ of: { additions, deletions } }: { of: { additions: number; deletions: number } }) {
  return (
    <span className="flex shrink-0 items-center gap-1.5 text-xs font-normal tabular-nums empty:hidden">
      {additions > 0 && <span className="text-good">+{wholeNumber(additions)}</span>}
      {deletions > 0 && <span className="text-bad">−{wholeNumber(deletions)}</span>}
    </span>
  );
}

/** Why a file has no lines to show, if it has none. */
function inPlaceOfLines(file: ChangedFile): string | undefined {
  if (file.kind === "repository") return "A repository of its own, whose files are not shown.";
  if (file.oldBlob === file.newBlob) return "Its content is the same.";
  if (file.kind === "binary") return `Not text (${fileSize(file.bytes)}).`;
  if (file.kind === "huge") return `Too large to show (${fileSize(file.bytes)}).`;
  if (file.bytes === 0) return "An empty file.";
}

function notesOn(file: ChangedFile): string[] {
  return [
    file.oldPath && `Renamed from ${visible(file.oldPath)}.`,
    file.executable !== undefined && (file.executable ? "Made executable." : "No longer executable."),
    file.kind === "link" && "A symbolic link.",
    inPlaceOfLines(file),
  ].filter((note) => typeof note === "string");
}

interface Props {
  taskId: string;
  file: ChangedFile;
}

export function FileChange({ taskId, file, initiallyOpen }: Props & { initiallyOpen: boolean }) {
  const [open, setOpen] = useState(initiallyOpen && file.status !== "deleted");
  const path = visible(file.path);
  const nameStart = path.lastIndexOf("/") + 1;
  const notes = notesOn(file);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        title={path}
        onClick={() => setOpen(!open)}
        className="row min-h-9 w-full px-3.5"
      >
        <Chevron open={open} />
        <span className="flex min-w-0 flex-1 font-mono text-xs">
          <span className="truncate text-muted">{path.slice(0, nameStart)}</span>
          <span className="max-w-full shrink-0 truncate">{path.slice(nameStart)}</span>
        </span>
        <span className="text-xs text-muted">{STATUS_WORDS[file.status]}</span>
        <LineCounts of={file} />
      </button>
      {open && notes.length > 0 && (
        <p className="border-t bg-sunken py-2 pr-3.5 pl-9.5 text-muted">{notes.join(" ")}</p>
      )}
      {open && !inPlaceOfLines(file) && <FilePatch taskId={taskId} file={file} />}
    </li>
  );
}

function FilePatch({ taskId, file }: Props) {
  return (
    <div className="border-t">
      <Loaded query={useQuery(patchQuery(taskId, file))} what="this file">
        {(patch) => <Lines taskId={taskId} path={file.path} patch={patch} />}
      </Loaded>
    </div>
  );
}
