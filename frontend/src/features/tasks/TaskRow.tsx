import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import { UserRound } from "lucide-react";
import { memo } from "react";
import type { Task } from "@/api/types";
import { useAgent, useCompany, usePrefix } from "@/features/company/context";
import { LabelChips } from "@/features/labels/LabelChips";
import { Clipped } from "@/ui/Clipped";
import { Avatar, Badge, Pulse } from "@/ui/marks";
import { Time } from "@/ui/Time";
import { PriorityIcon, StatusIcon } from "./icons";
import { isClosed, WAITS } from "./vocabulary";

interface Props {
  task: Task;
  className?: string;
}

/** One task on one line: what it is, who has it, and whether it is moving. */
export const TaskRow = memo(function TaskRow({ task, className }: Props) {
  const { identifier } = task;
  const { issuePrefix, issueCounter } = useCompany();
  const longest = Math.max(identifier.length, `${issuePrefix}-${issueCounter}`.length);
  return (
    <Link to="/$prefix/issues/$identifier" params={{ ...usePrefix(), identifier }} className={clsx("row", className)}>
      <span className="max-sm:hidden">
        <PriorityIcon priority={task.priority} labelled />
      </span>
      <span style={{ minWidth: `${longest + 0.5}ch` }} className="shrink-0 text-muted max-sm:hidden">
        {identifier}
      </span>
      <StatusIcon status={task.status} labelled />
      <Clipped className={clsx("flex-1", isClosed(task.status) ? "text-soft" : "font-medium")}>{task.title}</Clipped>
      <LabelChips labels={task.labels} most={2} className="max-lg:hidden" />
      <TaskState task={task} />
      <span className="flex w-4.5 shrink-0 items-center gap-1.5 text-soft lg:ml-1 lg:w-24">
        <Assignee task={task} nameLook="max-lg:sr-only" />
      </span>
      <Time at={task.updatedAt} className="min-w-14 shrink-0 text-right lg:min-w-20 text-xs text-muted max-sm:hidden" />
    </Link>
  );
});

export function Assignee({ task, nameLook }: { task: Task; nameLook?: string }) {
  const agent = useAgent(task.assigneeAgentId);
  if (!agent && !task.assigneeUserId) return null;
  return (
    <>
      {agent ? <Avatar name={agent.name} /> : <UserRound className="mx-px" />}
      <Clipped className={nameLook}>{agent?.name ?? "You"}</Clipped>
    </>
  );
}

/** Says that an agent is working on the task, or what it waits for. */
export function TaskState({ task: { executionRunId, activeRun, wait } }: { task: Task }) {
  if (activeRun?.awaitsPermission) return <Badge tone="warn">Needs permission</Badge>;
  if (executionRunId) {
    return (
      <Badge tone="accent">
        <Pulse /> Working
      </Badge>
    );
  }
  return (
    wait && (
      <span title={wait.message} className="flex">
        <Badge tone={wait.kind === "failed" ? "bad" : WAITS[wait.kind].needsUser ? "warn" : "plain"}>
          {WAITS[wait.kind].label}
        </Badge>
      </span>
    )
  );
}
