import { Hourglass, ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAction } from "@/api/useAction";
import { BudgetStopCard } from "@/features/budgets/BudgetStopCard";
import { useAgentName } from "@/features/company/context";
import { RunawayCard } from "@/features/runaway/RunawayCard";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { FormError } from "@/ui/Form";
import { TextArea } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { Discussion } from "./Discussion";
import { requestOf } from "./describe";
import { Particulars } from "./Particulars";

/** A request that is not decided yet, answered in place. */
export function ApprovalCard({ approval }: { approval: Approval }) {
  if (approval.type === "runaway_work") return <RunawayCard approval={approval} />;
  if (approval.type === "budget_override_required") return <BudgetStopCard approval={approval} />;
  return <RequestCard approval={approval} />;
}

function RequestCard({ approval }: { approval: Approval }) {
  const asker = isolated(useAgentName(approval.requestedByAgentId));
  const request = requestOf(approval);
  const look =
    approval.status === "revision_requested"
      ? ({ tone: "calm", icon: Hourglass, title: `You asked for changes before giving approval ${request}` } as const)
      : ({
          tone: "warn",
          icon: ShieldQuestionMark,
          title: `${approval.requestedByAgentId ? `${asker} asks for` : "Waiting for"} your approval ${request}`,
        } as const);
  return (
    <Notice {...look}>
      <Particulars approval={approval} />
      <Discussion approval={approval} />
      <Verdict approval={approval} />
    </Notice>
  );
}

const REVISABLE: Approval["type"][] = ["hire_agent", "change_agent", "request_board_approval", "approve_ceo_strategy"];

type Verb = "approve" | "reject" | "request-revision" | "comment";

function Verdict({ approval }: { approval: Approval }) {
  const draft = useDraft(`approval:${approval.id}`, { note: "" });
  const note = draft.value.note.trim();
  const [pressed, setPressed] = useState<Verb>();
  const decide = useAction(
    async (verb: Verb) => {
      setPressed(verb);
      const path = byId(approval.id);
      if (verb === "comment") await reply(api.POST("/api/approvals/{id}/comments", { ...path, body: { body: note } }));
      else await reply(api.POST(`/api/approvals/{id}/${verb}`, { ...path, body: { decisionNote: note || undefined } }));
    },
    { inline: true, onDone: draft.clear },
  );
  const press = (verb: Verb, needsNote = false) => ({
    busy: decide.busy && pressed === verb,
    disabled: (decide.busy && pressed !== verb) || (needsNote && !note),
    onClick: () => decide.run(verb),
  });
  // What is being revised can change at any moment, so it cannot be approved until it is back.
  const pending = approval.status === "pending";
  const byAgent = !!approval.requestedByAgentId;
  return (
    <>
      <div>
        <TextArea
          aria-label="Note"
          placeholder={byAgent ? "Add a note, a question, or what to change" : "Add a note (optional)"}
          maxLength={10_000}
          value={draft.value.note}
          onChange={(event) => draft.change({ note: event.target.value })}
          className="control py-1.5 text-ink placeholder:truncate"
        />
      </div>
      <div className="flex flex-wrap justify-between gap-2">
        <div className="flex flex-wrap gap-2">
          {byAgent && <Button {...press("comment", true)}>Send note</Button>}
          {byAgent && pending && REVISABLE.includes(approval.type) && (
            <Button {...press("request-revision", true)}>Ask for changes</Button>
          )}
        </div>
        <div className="flex gap-2">
          <Button {...press("reject")}>Decline</Button>
          {pending && (
            <Button variant="primary" {...press("approve")}>
              Approve
            </Button>
          )}
        </div>
      </div>
      <FormError error={decide.error} />
    </>
  );
}
