import { ShieldQuestionMark } from "lucide-react";
import { api, byId, reply } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useAgentName } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { factsOf, requestOf } from "./describe";

/** A pending request, with everything that would be granted in plain sight. */
export function ApprovalCard({ approval }: { approval: Approval }) {
  const asker = useAgentName(approval.requestedByAgentId);
  const draft = useDraft(`approval:${approval.id}`, { note: "" });
  const decide = useAction(
    (verb: "approve" | "reject") => {
      const body = { decisionNote: draft.value.note.trim() || undefined };
      return reply(api.POST(`/api/approvals/{id}/${verb}`, { ...byId(approval.id), body }));
    },
    { inline: true, onDone: draft.clear },
  );
  const who = approval.requestedByAgentId ? `${asker} asks for` : "Waiting for";
  return (
    <Notice tone="warn" icon={ShieldQuestionMark} title={`${who} your approval ${requestOf(approval)}`}>
      <dl className="grid gap-x-4 gap-y-1 pt-1 sm:grid-cols-[fit-content(40%)_1fr]">
        {factsOf(approval.payload).map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere whitespace-pre-wrap text-ink">{value}</dd>
          </div>
        ))}
      </dl>
      <div className="flex flex-wrap gap-2">
        <input
          aria-label="Note"
          placeholder="Add a note (optional)"
          value={draft.value.note}
          onChange={(event) => draft.change({ note: event.target.value })}
          className="control h-8 min-w-40 flex-1 text-ink"
        />
        <Button disabled={decide.busy} onClick={() => decide.run("reject")}>
          Decline
        </Button>
        <Button variant="primary" disabled={decide.busy} onClick={() => decide.run("approve")}>
          Approve
        </Button>
      </div>
      <FormError error={decide.error} />
    </Notice>
  );
}
