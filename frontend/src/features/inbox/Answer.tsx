import type { TaskDetail } from "@/api/types";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { Changes } from "@/features/changes/Changes";
import { useAgent, useAgentName } from "@/features/company/context";
import { ThreadCard } from "@/features/interactions/ThreadCard";
import { PermissionCard } from "@/features/permissions/PermissionCard";
import { Composer } from "@/features/task/Composer";
import { useTaskChange } from "@/features/task/useTaskChange";
import { WaitNotice } from "@/features/task/WaitNotice";
import { AssigneePicker } from "@/features/tasks/pickers";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Markdown } from "@/ui/Markdown";
import { Time } from "@/ui/Time";
import type { Entry } from "./queries";
import { Review } from "./Review";

/** The waits that a message to the agent ends. */
const ENDED_BY_A_REPLY = new Set(["stopped", "failed", "stalled", "blocked"]);

/** Whatever answers an item. */
export function Answer({ entry }: { entry: Entry }) {
  const { approval, card, issue: task, comment } = entry;
  if (approval) return <ApprovalCard approval={approval} />;
  if (card) return <ThreadCard card={card} />;
  if (entry.permission) return <PermissionCard request={entry.permission} />;
  if (!task) return null;
  const saysWhy = entry.kind !== "wait" || task.wait?.kind === "blocked" || task.wait?.kind === "stalled";
  return (
    <>
      {comment && saysWhy ? (
        <LastWord comment={comment} />
      ) : (
        saysWhy && task.description && <Markdown text={task.description} small />
      )}
      {entry.kind !== "wait" && task.worktree?.unmerged && <Changes taskId={task.id} />}
      {entry.kind === "needed" && <p className="text-soft">{entry.summary}</p>}
      {entry.kind === "review" ? (
        <Review task={task} workerId={entry.agentId} />
      ) : entry.kind === "assigned" || entry.kind === "needed" ? (
        <OwnTask task={task} />
      ) : (
        entry.kind !== "changes" && <HeldTask task={task} summary={entry.summary} />
      )}
    </>
  );
}

function LastWord({ comment }: { comment: NonNullable<Entry["comment"]> }) {
  return (
    <div className="border-l-2 border-line-strong pl-3">
      <p className="flex items-baseline gap-2">
        <Clipped className="font-semibold">{useAgentName(comment.authorAgentId)}</Clipped>
        <Time at={comment.createdAt} className="text-xs text-muted" />
      </p>
      <Markdown text={comment.body} small />
    </div>
  );
}

function HandOver({ task }: { task: TaskDetail }) {
  const change = useTaskChange(task.id);
  return (
    <AssigneePicker
      look="chip"
      value={null}
      prompt="Give it to an agent"
      onChange={(id) => id && change.run({ assigneeAgentId: id, assigneeUserId: null, status: "todo" })}
    />
  );
}

function OwnTask({ task }: { task: TaskDetail }) {
  const change = useTaskChange(task.id);
  return (
    <div className="flex flex-wrap items-center justify-end gap-2">
      <HandOver task={task} />
      <Button variant="primary" busy={change.busy} onClick={() => change.run({ status: "done" })}>
        Mark as done
      </Button>
    </div>
  );
}

function HeldTask({ task, summary }: { task: TaskDetail; summary: string }) {
  const { wait, blockedBy } = task;
  const agent = useAgent(task.assigneeAgentId);
  const change = useTaskChange(task.id);
  const uncancelled = blockedBy.filter(({ status }) => status !== "cancelled").map(({ id }) => id);
  const cancelledBlocker = uncancelled.length < blockedBy.length;
  return (
    <>
      {wait ? <WaitNotice task={task} wait={wait} /> : <p className="text-soft">{summary}</p>}
      {agent && !cancelledBlocker && (!wait || ENDED_BY_A_REPLY.has(wait.kind)) && <Composer task={task} />}
      <div className="flex flex-wrap items-center justify-end gap-2 empty:hidden">
        {!agent && <HandOver task={task} />}
        {(cancelledBlocker || (!agent && task.status === "blocked")) && (
          <Button busy={change.busy} onClick={() => change.run({ blockedByIssueIds: uncancelled, status: "todo" })}>
            {cancelledBlocker ? "Go on without what was cancelled" : "Unblock"}
          </Button>
        )}
      </div>
    </>
  );
}
