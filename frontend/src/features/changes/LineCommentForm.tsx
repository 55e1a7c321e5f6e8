import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { TextArea } from "@/ui/fields";
import { isComposing } from "@/ui/keyboard";
import type { PatchLine } from "./diff";

interface Props {
  taskId: string;
  path: string;
  line: PatchLine;
  onSent: (commentId: string, body: string) => void;
  onClose: () => void;
}

export function LineCommentForm({ taskId, path, line, onSent, onClose }: Props) {
  const place = { path, line: line.new ?? line.old ?? 1, removed: !line.new };
  const draft = useDraft(`line:${taskId}:${path}:${place.line}:${place.removed}`, { body: "" });
  const { body } = draft.value;
  const send = useAction(
    () =>
      reply(
        api.POST("/api/issues/{id}/changes/comments", {
          ...byId(taskId),
          body: { ...place, excerpt: line.text, body },
        }),
      ),
    {
      inline: true,
      onDone: ({ id }) => {
        onSent(id, body);
        draft.clear();
        onClose();
      },
    },
  );
  return (
    <Form onSubmit={send.run} busy={send.busy} className="space-y-2 border-y bg-sunken p-3">
      <TextArea
        autoFocus
        required
        aria-label={`Your comment on line ${place.line}`}
        placeholder="What should change here?"
        value={body}
        onChange={(event) => draft.change({ body: event.target.value })}
        onKeyDown={(event) => event.key === "Escape" && !isComposing(event) && onClose()}
        className="control min-h-16 py-2"
      />
      <FormError error={send.error} />
      <div className="flex justify-end gap-2">
        <Button size="small" onClick={onClose}>
          Cancel
        </Button>
        <Button size="small" type="submit" variant="primary" busy={send.busy}>
          Send to the agent
        </Button>
      </div>
    </Form>
  );
}
