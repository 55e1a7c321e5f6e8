import { Folder } from "lucide-react";
import type { ReactNode } from "react";
import type { Label } from "@/api/tasks";
import type { Agent, Priority, Project, TaskStatus } from "@/api/types";
import { LabelDot } from "@/features/labels/LabelChips";
import { Avatar } from "@/ui/marks";
import { PriorityIcon, StatusIcon } from "./icons";
import { PRIORITIES, PRIORITY_NAMES, STATUS_NAMES, STATUSES } from "./vocabulary";

/** A value that a task's property can have, as pickers show it. */
export interface Choice<T extends string = string> {
  key: T;
  label: string;
  icon: ReactNode;
}

export const statusChoices: Choice<TaskStatus>[] = STATUSES.map((key) => ({
  key,
  label: STATUS_NAMES[key],
  icon: <StatusIcon status={key} />,
}));

export const priorityChoices: Choice<Priority>[] = PRIORITIES.map((key) => ({
  key,
  label: PRIORITY_NAMES[key],
  icon: <PriorityIcon priority={key} />,
}));

export function agentChoices(agents: Agent[]): Choice[] {
  return agents.map(({ id, name }) => ({ key: id, label: name, icon: <Avatar name={name} /> }));
}

export function projectChoices(projects: Project[]): Choice[] {
  return projects.map(({ id, name }) => ({ key: id, label: name, icon: <Folder /> }));
}

export function labelChoices(labels: Label[]): Choice[] {
  return labels.map(({ id, name, color }) => ({
    key: id,
    label: name,
    icon: (
      <span className="flex p-1">
        <LabelDot color={color} />
      </span>
    ),
  }));
}
