import { useQuery } from "@tanstack/react-query";
import { GitBranch, RotateCw } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/ui/Button";
import { plural } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { Decision } from "./Decision";
import { changesQuery, type TaskChanges } from "./diff";
import { FileChange, LineCounts } from "./FileChange";

const FILES_AT_ONCE = 50;
/** A change this small is shown whole. A larger one starts as a list of files. */
const SMALL = { files: 8, lines: 400 };

/** What a task changed on its own branch, and the choice to merge or discard it. */
export function Changes({ taskId }: { taskId: string }) {
  const changes = useQuery(changesQuery(taskId));
  return (
    <section aria-label="Changes" className="card overflow-hidden">
      <Loaded query={changes} what="the changes">
        {(loaded) => (
          <>
            <div className="flex items-start gap-2.5 py-3 pr-2 pl-3.5">
              <GitBranch className="mt-0.5 text-muted" />
              <div className="min-w-0 flex-1">
                <h2 className="flex gap-2.5 font-medium">
                  {headline(loaded)} <LineCounts of={loaded} />
                </h2>
                <p title={loaded.folder} className="mt-0.5 truncate font-mono text-xs text-muted">
                  {loaded.branch}
                </p>
              </div>
              <IconButton icon={RotateCw} label="Look for new changes" onClick={() => changes.refetch()} />
            </div>
            <Files taskId={taskId} changes={loaded} />
            <Decision taskId={taskId} changes={loaded} />
          </>
        )}
      </Loaded>
    </section>
  );
}

function headline({ fileCount, obstacle }: TaskChanges): string {
  if (obstacle?.code === "unreadable") return "Changes";
  return fileCount > 0 ? `${plural(fileCount, "file")} changed` : "No changes to merge";
}

function Files({ taskId, changes }: { taskId: string; changes: TaskChanges }) {
  const [shown, setShown] = useState(FILES_AT_ONCE);
  const { files, fileCount, additions, deletions } = changes;
  if (fileCount === 0) return null;
  const small = fileCount <= SMALL.files && additions + deletions <= SMALL.lines;
  return (
    <ul className="divide-y border-t">
      {files.slice(0, shown).map((file) => (
        <FileChange key={file.path} taskId={taskId} file={file} initiallyOpen={small} />
      ))}
      {files.length > shown ? (
        <li>
          <button type="button" onClick={() => setShown(shown + FILES_AT_ONCE)} className="row w-full text-muted">
            Show more files ({fileCount - shown})
          </button>
        </li>
      ) : (
        fileCount > files.length && (
          <li className="px-3.5 py-2.5 text-muted">
            {plural(fileCount - files.length, "more file")} would be merged too. They are in {changes.folder}.
          </li>
        )
      )}
    </ul>
  );
}
