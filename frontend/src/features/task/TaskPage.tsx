import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { lazy, Suspense } from "react";
import { taskQuery, threadQuery } from "@/api/tasks";
import type { TaskDetail, Thread } from "@/api/types";
import { isUndecided } from "@/features/approvals/describe";
import { Changes } from "@/features/changes/Changes";
import { useAgents } from "@/features/company/context";
import { CopyLink } from "@/features/desktop/CopyLink";
import { ThreadApproval, ThreadCard } from "@/features/interactions/ThreadCard";
import { isHeld, isLive } from "@/features/runs/facts";
import { useHit } from "@/features/search/Hit";
import { Page } from "@/ui/Page";
import { Loaded, together } from "@/ui/states";
import { Composer } from "./Composer";
import { Materials } from "./Materials";
import { Properties } from "./Properties";
import { Description, Title } from "./Request";
import { Story } from "./Story";
import { useFollow } from "./useFollow";
import { WaitNotice } from "./WaitNotice";

const PermissionCards = lazy(async () => ({
  default: (await import("@/features/permissions/PermissionCard")).PermissionCards,
}));

export function TaskPage() {
  const { prefix, identifier } = useParams({ from: "/$prefix/shell/issues/$identifier" });
  const task = useQuery(taskQuery(identifier));
  const thread = useQuery(threadQuery(identifier));
  const agents = useAgents();
  const all = together(
    [task, thread, agents],
    task.data && thread.data && agents.data && { task: task.data, thread: thread.data },
  );
  return (
    <Page
      title={task.data?.identifier ?? "Task"}
      reminder={task.data?.title}
      actions={task.data && <CopyLink identifier={task.data.identifier} />}
      parent={
        <Link to="/$prefix/issues" params={{ prefix }} activeOptions={{ exact: true }}>
          Tasks
        </Link>
      }
    >
      <Loaded query={all} what="this task">
        {(loaded) => <TaskView {...loaded} />}
      </Loaded>
    </Page>
  );
}

function TaskView({ task, thread }: { task: TaskDetail; thread: Thread }) {
  const liveRun = thread.runs.find((run) => isLive(run) && !isHeld(run, task));
  const pending = thread.approvals.filter(isUndecided);
  const cards = thread.interactions.filter(({ status }) => status === "pending");
  // A pending approval or card says what its wait would say, and holds the fix.
  const explained =
    task.wait?.kind === "account"
      ? cards.some(({ kind }) => kind === "connection_intent")
      : ["approval", "answer", "runaway"].includes(task.wait?.kind ?? "") && pending.length + cards.length > 0;
  const hit = useHit();
  const { scroller, toEnd } = useFollow(!hit && (!!liveRun || !!task.wait || pending.length + cards.length > 0));
  return (
    <div ref={scroller} className="relative min-h-0 flex-1 scroll-pb-32 overflow-y-auto">
      <div className="grid min-h-full grid-cols-1 grid-rows-[auto_auto_1fr] lg:grid-cols-[minmax(0,1fr)_16.5rem] lg:grid-rows-[auto_1fr]">
        <div className="mx-auto w-full max-w-3xl px-4 pt-5 sm:px-8 sm:pt-9">
          <Title task={task} />
        </div>
        <div className="mx-auto w-full max-w-3xl px-4 py-3 sm:px-8 lg:row-span-2 lg:border-l lg:p-0">
          <Properties task={task} thread={thread} />
        </div>
        <div className="mx-auto flex w-full max-w-3xl flex-col px-4 sm:px-8">
          <div className="flex-1 space-y-5 pt-2 pb-2">
            <Description task={task} />
            <Materials task={task} thread={thread} />
            <Story task={task} thread={thread} />
            {task.worktree && <Changes taskId={task.id} />}
            {pending.map((approval) => (
              <ThreadApproval key={approval.id} approval={approval} />
            ))}
            {cards.map((card) => (
              <ThreadCard key={card.id} card={card} />
            ))}
            <Suspense>{thread.permissionRequests && <PermissionCards requests={thread.permissionRequests} />}</Suspense>
            {task.wait && !explained && <WaitNotice key={task.wait.kind} task={task} wait={task.wait} />}
          </div>
          <div className="sticky bottom-0 -mx-1 bg-linear-to-b from-transparent to-surface to-[1.25rem] px-1 pt-5 pb-4">
            <Composer task={task} liveRun={liveRun} onSent={toEnd} />
          </div>
        </div>
      </div>
    </div>
  );
}
