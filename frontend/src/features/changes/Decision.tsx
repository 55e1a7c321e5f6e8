import { useQueryClient } from "@tanstack/react-query";
import { CircleAlert, GitMerge } from "lucide-react";
import { useState } from "react";
import { refresh } from "@/api/cache";
import { api, byId, isRecord, reply, textOf } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { useToast } from "@/ui/Toasts";
import { changesQuery, type Obstacle, type TaskChanges, visible } from "./diff";

const NAMED_FILES = 20;

/** An older git finds a conflict only by trying the merge, so its refusal is the first news of one. */
function conflictIn(refusal: unknown): Obstacle | undefined {
  if (!isRecord(refusal) || refusal.code !== "merge_conflict" || !isRecord(refusal.details)) return undefined;
  const files = Array.isArray(refusal.details.files) ? refusal.details.files.map(String) : [];
  return { code: "merge_conflict", message: textOf(refusal, "error") ?? "", files };
}

export function Decision({ taskId, changes }: { taskId: string; changes: TaskChanges }) {
  const client = useQueryClient();
  const toast = useToast();
  const [discarding, setDiscarding] = useState(false);
  const [found, setFound] = useState<{ revision: string; conflict: Obstacle }>();
  const { revision, targetBranch, fileCount } = changes;
  const lookAgain = () => refresh(client, changesQuery(taskId).queryKey);

  const merge = useAction(
    async () => {
      const call = api.POST("/api/issues/{id}/changes/merge", { ...byId(taskId), body: { revision } });
      const { error } = await call;
      const conflict = conflictIn(error);
      if (conflict) return setFound({ revision, conflict });
      if (error) await lookAgain();
      toast({ tone: "good", content: `Merged into ${(await reply(call)).branch}.` });
    },
    { inline: true },
  );
  const resolve = useAction(() => reply(api.POST("/api/issues/{id}/changes/resolve", byId(taskId))), {
    onDone: () => {
      setFound(undefined);
      void lookAgain();
    },
  });
  const discard = useAction(() => reply(api.DELETE("/api/issues/{id}/changes", byId(taskId))), { inline: true });

  const obstacle = changes.obstacle ?? (found?.revision === revision ? found.conflict : null);
  if (obstacle?.code === "run_live") {
    return <p className="border-t bg-sunken px-3.5 py-2.5 text-muted">You can merge once the agent has finished.</p>;
  }
  const conflicted = obstacle?.code === "merge_conflict" || obstacle?.code === "conflict_markers";
  return (
    <div className="space-y-3 border-t bg-sunken p-3">
      {changes.folderGone && (
        <p className="text-soft">The task’s folder was deleted, so this is only what had been committed.</p>
      )}
      {obstacle && <Explanation obstacle={obstacle} />}
      <FormError error={obstacle ? null : merge.error} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        {fileCount > 0 && <p className="mr-auto pl-0.5 text-muted">Choose a line’s number to comment.</p>}
        <Button onClick={() => setDiscarding(true)}>Discard…</Button>
        {conflicted && (
          <Button variant="primary" busy={resolve.busy} onClick={() => resolve.run()}>
            Ask the agent to resolve it
          </Button>
        )}
        {!obstacle && fileCount > 0 && (
          <Button
            variant="primary"
            icon={GitMerge}
            busy={merge.busy}
            onClick={() => merge.run()}
            className="max-w-full"
          >
            <span className="truncate">Merge into {targetBranch}</span>
          </Button>
        )}
      </div>
      {discarding && (
        <Confirm
          title="Discard these changes?"
          verb="Discard changes"
          action={discard}
          onClose={() => setDiscarding(false)}
        >
          The task’s branch and its copy of the project are deleted, with everything in them. Your own files are not
          touched. This cannot be undone.
        </Confirm>
      )}
    </div>
  );
}

function Explanation({ obstacle: { code, message, files } }: { obstacle: Obstacle }) {
  return (
    <Notice
      tone="warn"
      icon={CircleAlert}
      title={code === "merge_conflict" ? "These changes conflict with newer work" : message}
    >
      {code === "merge_conflict" && <p>{message} Your own files are untouched.</p>}
      {files.length > 0 && (
        <ul aria-label="Files in question" className="space-y-1 font-mono text-xs">
          {files.slice(0, NAMED_FILES).map((file) => (
            <li key={file}>{visible(file)}</li>
          ))}
          {files.length > NAMED_FILES && <li className="font-sans">and {files.length - NAMED_FILES} more</li>}
        </ul>
      )}
    </Notice>
  );
}
