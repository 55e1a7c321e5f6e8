import { ShieldQuestionMark } from "lucide-react";
import { type MouseEvent, useEffect, useRef, useState } from "react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useAgentName } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { isolated } from "@/ui/format";
import { Particulars } from "./Particulars";
import { ALWAYS, type Decision, type PermissionRequest, wishOf } from "./request";

/** A tool call that a run waits to make, answered in place. */
export function PermissionCard({ request, onAnswer }: { request: PermissionRequest; onAnswer?: () => void }) {
  const opening = `${isolated(useAgentName(request.agentId))} asks to ${wishOf(request)}`;
  const [chosen, setChosen] = useState<Decision>();
  // A refusal is a toast, since the card has usually gone by then.
  const answer = useAction((decision: Decision) =>
    reply(api.POST("/api/permission-requests/{id}/answer", { ...byId(request.id), body: { decision } })),
  );
  const giving = (decision: Decision) => ({
    busy: answer.busy && chosen === decision,
    onClick: (event: MouseEvent) => {
      // The next request takes this one's place, where the second half of a double click would answer it unread.
      if (answer.busy || event.detail > 1) return;
      setChosen(decision);
      answer.run(decision);
      onAnswer?.();
    },
  });
  return (
    <section aria-label={opening} tabIndex={-1} className="card overflow-hidden border-warn/30">
      <div className="flex gap-3 border-b border-warn/20 bg-warn-wash px-3.5 py-2.5">
        <ShieldQuestionMark className="mt-0.5 text-warn" />
        <p role="status" className="min-w-0 flex-1 font-medium wrap-anywhere">
          {opening}
        </p>
      </div>
      <div className="space-y-2.5 p-3.5">
        <Particulars request={request} />
        <div className="flex flex-wrap justify-end gap-2 pt-1 max-sm:flex-col">
          <Button {...giving("deny")}>Deny</Button>
          {request.always && <Button {...giving("always")}>{ALWAYS[request.always]}</Button>}
          <Button variant="primary" {...giving("allow")}>
            Allow once
          </Button>
        </div>
      </div>
    </section>
  );
}

/** A task's requests. When the one that was answered goes, the focus moves to the next card, not to a button. */
export function PermissionCards({ requests }: { requests: PermissionRequest[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const answered = useRef<string>(undefined);
  useEffect(() => {
    if (!answered.current || requests.some(({ id }) => id === answered.current)) return;
    answered.current = undefined;
    if (document.activeElement === document.body) frame.current?.querySelector("section")?.focus();
  }, [requests]);
  return (
    <div ref={frame} className="space-y-5">
      {requests.map((request) => (
        <PermissionCard
          key={request.id}
          request={request}
          onAnswer={() => {
            answered.current = request.id;
          }}
        />
      ))}
    </div>
  );
}
