import type { Agent } from "@/api/types";
import { Badge, type BadgeTone, Pulse } from "@/ui/marks";

const STATES: Record<Agent["status"], [string, BadgeTone]> = {
  idle: ["Idle", "plain"],
  running: ["Working", "accent"],
  paused: ["Paused", "warn"],
  error: ["Last run failed", "bad"],
  pending_approval: ["Awaiting approval", "warn"],
  terminated: ["Terminated", "plain"],
};

export function statusName(status: Agent["status"]): string {
  return STATES[status][0];
}

export function AgentStatus({ status }: Pick<Agent, "status">) {
  const [label, tone] = STATES[status];
  return (
    <Badge tone={tone}>
      {status === "running" && <Pulse />} {label}
    </Badge>
  );
}
