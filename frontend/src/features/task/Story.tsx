import { CircleDot, Info, ShieldCheck, ShieldX, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import type { Approval, Comment, TaskDetail, Thread } from "@/api/types";
import { requestOf } from "@/features/approvals/describe";
import { useAgentName } from "@/features/company/context";
import { ThreadCard } from "@/features/interactions/ThreadCard";
import { RoutineLink } from "@/features/routines/RoutineLink";
import { isHeld } from "@/features/runs/facts";
import { RunCard } from "@/features/runs/RunCard";
import { Hit } from "@/features/search/Hit";
import { Clipped } from "@/ui/Clipped";
import { isolated } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { Avatar } from "@/ui/marks";
import { Time } from "@/ui/Time";
import { withoutEchoes } from "./echoes";

/** Comments, runs, settled cards and decisions, in the order in which they happened. */
export function Story({ task, thread }: { task: TaskDetail; thread: Thread }) {
  const creator = useAgentName(task.createdByAgentId);
  const { comments, runs } = withoutEchoes(thread, task.wait);
  // The sort is stable, so a comment comes before the run that it started in the same millisecond.
  const moments = [
    ...comments.map((comment) => ({ id: comment.id, at: comment.createdAt, view: <Said comment={comment} /> })),
    ...thread.approvals
      .filter(({ status }) => status === "approved" || status === "rejected")
      .map((approval) => {
        const at = approval.decidedAt ?? approval.updatedAt;
        return { id: approval.id, at, view: <Decision approval={approval} at={at} /> };
      }),
    ...thread.interactions
      .filter(({ status }) => status !== "pending")
      .map((card) => ({ id: card.id, at: card.resolvedAt ?? card.updatedAt, view: <ThreadCard card={card} /> })),
    ...runs.map((run) => ({
      id: run.id,
      at: run.startedAt ?? run.createdAt,
      view: (
        <RunCard
          run={run}
          held={isHeld(run, task)}
          asking={thread.permissionRequests?.some(({ runId }) => runId === run.id)}
        />
      ),
    })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));

  return (
    <ol aria-label="Thread" className="space-y-3.5 border-t pt-5">
      <li>
        <Remark icon={<CircleDot />} at={task.createdAt}>
          {task.originKind === "routine_execution" && task.originId ? (
            <RoutineLink id={task.originId} />
          ) : (
            <bdi>{task.createdByAgentId ? creator : "You"}</bdi>
          )}{" "}
          created this task
        </Remark>
      </li>
      {moments.map(({ id, view }) => (
        <li key={id}>
          <Hit name={`comment-${id}`}>{view}</Hit>
        </li>
      ))}
    </ol>
  );
}

function Remark({ icon, at, children }: { icon: ReactNode; at: string; children: ReactNode }) {
  return (
    <div className="flex gap-2.5 pl-px text-muted">
      <span className="grid h-5 w-6 shrink-0 place-items-center *:size-3.5">{icon}</span>
      <div className="min-w-0">{children}</div>
      <Time at={at} className="-ml-0.5 pt-px text-xs" />
    </div>
  );
}

function Decision({ approval, at }: { approval: Approval; at: string }) {
  const approved = approval.status === "approved";
  return (
    <Remark icon={approved ? <ShieldCheck /> : <ShieldX />} at={at}>
      You {approved ? "gave" : "declined"} approval {requestOf(approval)}
      {approval.decisionNote && `: “${isolated(approval.decisionNote)}”`}
    </Remark>
  );
}

function Said({ comment }: { comment: Comment }) {
  const agentName = useAgentName(comment.authorAgentId);
  if (comment.authorType === "system") {
    return (
      <Remark icon={<Info />} at={comment.createdAt}>
        <Markdown text={comment.body} small />
      </Remark>
    );
  }
  const byAgent = comment.authorType === "agent";
  const author = byAgent ? agentName : "You";
  return (
    <article aria-label={`Comment by ${author}`} className="flex gap-2.5 py-1 pl-px">
      {byAgent ? (
        <Avatar name={author} size="medium" />
      ) : (
        <span className="grid size-6 shrink-0 place-items-center rounded-full bg-pressed text-soft">
          <UserRound className="size-3.5" />
        </span>
      )}
      <div className="min-w-0 flex-1">
        <p className="mb-0.5 flex h-6 items-baseline gap-2 pt-0.5">
          <Clipped className="font-semibold">{author}</Clipped>
          <Time at={comment.createdAt} className="text-xs text-muted" />
        </p>
        <Markdown text={comment.body} />
      </div>
    </article>
  );
}
