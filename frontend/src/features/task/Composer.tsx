import { useRef } from "react";
import { api, byId, reply } from "@/api/client";
import type { Run, TaskDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useAgent, useStaff } from "@/features/company/context";
import { isClosed } from "@/features/tasks/vocabulary";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { isolated } from "@/ui/format";
import { MODIFIER } from "@/ui/keyboard";
import { MentionArea } from "./MentionArea";
import { linkMentions } from "./mentions";
import { useUpload } from "./useUpload";

interface Props {
  task: TaskDetail;
  liveRun?: Run;
  onSent?: () => void;
}

export function Composer({ task, liveRun, onSent }: Props) {
  const staff = useStaff();
  const assignee = useAgent(task.assigneeAgentId);
  const upload = useUpload(task);
  const draft = useDraft(`comment:${task.id}`, { text: "" });
  const text = draft.value.text.trim();
  // Sending the same text again after a lost reply must not post it twice.
  const attempt = useRef<{ text: string; id: string }>(undefined);

  const send = useAction(
    (interrupt: boolean) => {
      if (attempt.current?.text !== text) attempt.current = { text, id: crypto.randomUUID() };
      const body = { body: linkMentions(text, staff), interrupt, clientRequestId: attempt.current.id };
      return reply(api.POST("/api/issues/{id}/comments", { ...byId(task.id), body }));
    },
    {
      inline: true,
      onDone: () => {
        attempt.current = undefined;
        draft.clear();
        onSent?.();
      },
    },
  );

  function attach(event: React.SyntheticEvent, files: FileList) {
    if (files.length === 0) return;
    event.preventDefault();
    upload.run([...files]);
  }

  const hint = liveRun
    ? "A message is read when this run ends, unless you interrupt."
    : assignee && isClosed(task.status)
      ? `A message reopens the task for ${isolated(assignee.name)}.`
      : `@ mentions an agent. ${MODIFIER} Enter sends.`;

  return (
    <Form
      aria-label="Write a comment"
      onSubmit={() => text && send.run(false)}
      busy={send.busy}
      className="rounded-xl border border-line-strong bg-raised shadow-rest -outline-offset-1 outline-accent-ink has-[textarea:focus]:outline-1"
    >
      <MentionArea
        aria-label="Comment"
        placeholder={assignee ? `Write to ${isolated(assignee.name)}…` : "Leave a comment…"}
        agents={staff}
        value={draft.value.text}
        readOnly={send.busy}
        onChange={(next) => draft.change({ text: next })}
        onPaste={(event) => !event.clipboardData.getData("text/plain") && attach(event, event.clipboardData.files)}
        onDrop={(event) => attach(event, event.dataTransfer.files)}
        className="max-h-[35vh] px-3.5 pt-3 pb-1 text-base outline-none placeholder:truncate"
      />
      <div className="px-2 empty:hidden">
        <FormError error={send.error} />
      </div>
      <div className="flex items-center justify-end gap-2 p-2 pl-3.5">
        <p className="flex-1 truncate text-xs text-muted max-sm:hidden">{hint}</p>
        {liveRun && (
          <Button size="small" disabled={!text || send.busy} onClick={() => send.run(true)}>
            Interrupt and send
          </Button>
        )}
        <Button size="small" type="submit" variant="primary" disabled={!text} busy={send.busy}>
          Send
        </Button>
      </div>
    </Form>
  );
}
