import { useQuery } from "@tanstack/react-query";
import { api, byId, reply } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAgentName } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { FormError } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import { Time } from "@/ui/Time";

interface Remark {
  id: string;
  body: string;
  authorAgentId: string | null;
  createdAt: string;
}

/** An approval's comments and the note of its decision, oldest first. */
export function Discussion({ approval }: { approval: Approval }) {
  const { id, decisionNote, decidedAt } = approval;
  const comments = useQuery({
    queryKey: ["approvals", id, "comments"],
    queryFn: () => reply(api.GET("/api/approvals/{id}/comments", byId(id))),
    // A comment updates its approval, so an untouched one has none to load.
    enabled: approval.updatedAt !== approval.createdAt,
  });
  const remarks: Remark[] = [
    ...(comments.data ?? []),
    ...(decisionNote && decidedAt ? [{ id, body: decisionNote, authorAgentId: null, createdAt: decidedAt }] : []),
  ].sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  return (
    <>
      {remarks.length > 0 && (
        <ol aria-label="Discussion" className="space-y-2 border-l-2 border-line-strong pl-3">
          {remarks.map((remark) => (
            <Said key={remark.id} remark={remark} />
          ))}
        </ol>
      )}
      <FormError error={comments.error} />
    </>
  );
}

function Said({ remark }: { remark: Remark }) {
  const agent = useAgentName(remark.authorAgentId);
  return (
    <li className="text-ink">
      <p className="flex items-baseline gap-2">
        <Clipped className="font-semibold">{remark.authorAgentId ? agent : "You"}</Clipped>
        <Time at={remark.createdAt} className="text-xs text-muted" />
      </p>
      <Markdown text={remark.body} small />
    </li>
  );
}
