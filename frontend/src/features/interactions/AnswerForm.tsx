import { type ReactNode, useState } from "react";
import { api, reply } from "@/api/client";
import type { components } from "@/api/schema";
import type { Card } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { TextArea } from "@/ui/fields";

type Schemas = components["schemas"];

/** The answer that a form would send: a `respond` or an `accept`. */
type Agreement = Schemas["InteractionResponse"] | Schemas["InteractionAcceptance"];

const ROUTE = "/api/issues/{id}/interactions/{interactionId}";

interface AnswerFormProps {
  card: Card;
  agreement: Agreement;
  /** Whether the agreement would be taken. */
  ready: boolean;
  agreeLabel: string;
  declineLabel: string;
  reasonRequired?: boolean;
  onDone: () => void;
  children: ReactNode;
}

/** A card's fields with its two ways out. Declining first offers a place to say why. */
export function AnswerForm(props: AnswerFormProps) {
  const { card, agreement, ready, agreeLabel, declineLabel, reasonRequired, onDone, children } = props;
  const draft = useDraft(`card-reason:${card.id}`, { reason: "" });
  const [declining, setDeclining] = useState(draft.value.reason !== "");
  const reason = draft.value.reason.trim();
  const params = { path: { id: card.issueId, interactionId: card.id } };
  const send = useAction(
    () => {
      if (declining) return reply(api.POST(`${ROUTE}/reject`, { params, body: { reason: reason || undefined } }));
      if ("answers" in agreement) return reply(api.POST(`${ROUTE}/respond`, { params, body: agreement }));
      return reply(api.POST(`${ROUTE}/accept`, { params, body: agreement }));
    },
    {
      inline: true,
      onDone: () => {
        draft.clear();
        onDone();
      },
    },
  );
  const complete = declining ? !reasonRequired || reason !== "" : ready;
  return (
    <Form onSubmit={() => complete && send.run()} busy={send.busy} className="space-y-4 p-3.5">
      {children}
      {declining && (
        <div>
          <TextArea
            autoFocus={!draft.edited}
            aria-label="Reason"
            placeholder={reasonRequired ? "Say why" : "Say why (optional)"}
            maxLength={20_000}
            value={draft.value.reason}
            onChange={(event) => draft.change({ reason: event.target.value })}
            className="control py-1.5"
          />
        </div>
      )}
      <FormError error={send.error} />
      <div className="flex flex-wrap justify-end gap-2 *:max-w-full">
        <Button
          variant={declining ? "ghost" : "secondary"}
          disabled={send.busy}
          onClick={() => setDeclining(!declining)}
        >
          <span className="truncate">{declining ? "Back" : `${declineLabel}…`}</span>
        </Button>
        <Button type="submit" variant={declining ? "danger" : "primary"} busy={send.busy} disabled={!complete}>
          <span className="truncate">{declining ? declineLabel : agreeLabel}</span>
        </Button>
      </div>
    </Form>
  );
}
