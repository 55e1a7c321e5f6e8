import { FileText, Paperclip, Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Attachment, TaskDetail, Thread } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Hit, useHit } from "@/features/search/Hit";
import { useNewTask } from "@/features/tasks/newTask";
import { TaskRow } from "@/features/tasks/TaskRow";
import { isClosed } from "@/features/tasks/vocabulary";
import { Button, IconButton } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Confirm } from "@/ui/Dialog";
import { Fold } from "@/ui/Fold";
import { capitalised, fileSize } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { List } from "@/ui/Page";
import { Time } from "@/ui/Time";
import { useUpload } from "./useUpload";

/** What belongs to a task besides its story: subtasks, documents and files. */
export function Materials({ task, thread }: { task: TaskDetail; thread: Thread }) {
  const { children, documents, attachments } = thread;
  const newTask = useNewTask();
  const hit = useHit();
  const upload = useUpload(task);
  const chooser = useRef<HTMLInputElement>(null);
  const closed = children.filter(({ status }) => isClosed(status)).length;
  return (
    <div className="space-y-3">
      {children.length > 0 && (
        <section aria-label="Subtasks">
          <h2 className="mb-1.5 font-medium">
            Subtasks{" "}
            <span className="ml-1 font-normal text-muted tabular-nums">
              {closed} of {children.length} closed
            </span>
          </h2>
          <List>
            {children.map((child) => (
              <li key={child.id}>
                <TaskRow task={child} />
              </li>
            ))}
          </List>
        </section>
      )}
      {documents.map((document) => (
        <Hit key={document.id} name={`document-${document.key}`}>
          <Fold
            initiallyOpen={hit === `document-${document.key}`}
            className="card p-1.5"
            summary={
              <>
                <FileText className="text-muted" />
                <Clipped className="flex-1 font-medium">
                  {document.title || capitalised(document.key.replaceAll("-", " "))}
                </Clipped>
                <Time at={document.updatedAt} className="text-xs text-muted" />
              </>
            }
          >
            <div className="p-3">
              <Markdown text={document.body} />
            </div>
          </Fold>
        </Hit>
      ))}
      {attachments.length > 0 && (
        <ul aria-label="Attachments" className="flex flex-wrap gap-2">
          {attachments.map((attachment) => (
            <AttachmentChip key={attachment.id} attachment={attachment} />
          ))}
        </ul>
      )}
      <div className="-ml-2.5 flex">
        <Button
          variant="ghost"
          size="small"
          icon={Plus}
          onClick={() => newTask({ parent: task, assigneeAgentId: task.assigneeAgentId, projectId: task.projectId })}
        >
          Add subtask
        </Button>
        <Button
          variant="ghost"
          size="small"
          icon={Paperclip}
          busy={upload.busy}
          onClick={() => chooser.current?.click()}
        >
          Attach files
        </Button>
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            upload.run([...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </div>
    </div>
  );
}

function AttachmentChip({ attachment }: { attachment: Attachment }) {
  const { id, originalFilename: name } = attachment;
  const [confirming, setConfirming] = useState(false);
  const remove = useAction(() => reply(api.DELETE("/api/attachments/{id}", byId(id))), { inline: true });
  return (
    <li className="card flex max-w-full items-center p-0.5">
      <a
        href={attachment.contentPath}
        target="_blank"
        rel="noreferrer"
        className="flex h-7 min-w-0 items-center gap-2 rounded-md px-2 hover:bg-hover"
      >
        <Paperclip className="size-3.5 text-muted" />
        <Clipped className="font-medium">{name}</Clipped>
        <span className="shrink-0 text-xs text-muted">{fileSize(attachment.byteSize)}</span>
      </a>
      <IconButton icon={X} label={`Delete ${name}`} onClick={() => setConfirming(true)} />
      {confirming && (
        <Confirm title="Delete this file?" verb="Delete file" action={remove} onClose={() => setConfirming(false)}>
          <bdi>{name}</bdi> will be gone from this task for good.
        </Confirm>
      )}
    </li>
  );
}
