import { useNavigate } from "@tanstack/react-router";
import { Ellipsis, Pause, Play, SquarePen, Trash2, UserX } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { useNewTask } from "@/features/tasks/newTask";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { isolated } from "@/ui/format";
import { Menu, MenuItem } from "@/ui/Menu";
import { useAgentSwitch } from "./useAgentSwitch";

export function AgentActions({ agent }: { agent: Agent }) {
  const employed = agent.status !== "terminated" && agent.status !== "pending_approval";
  const navigate = useNavigate();
  const params = usePrefix();
  const [confirming, setConfirming] = useState<"terminate" | "delete">();
  const close = () => setConfirming(undefined);
  const terminate = useAction(() => reply(api.POST("/api/agents/{id}/terminate", byId(agent.id))), {
    inline: true,
    onDone: close,
  });
  const remove = useAction(() => reply(api.DELETE("/api/agents/{id}", byId(agent.id))), {
    inline: true,
    onDone: () => navigate({ to: "/$prefix/agents", params, replace: true }),
  });
  return (
    <>
      {employed && <Steering agent={agent} />}
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        {employed && (
          <MenuItem danger onSelect={() => setConfirming("terminate")}>
            <UserX /> Terminate…
          </MenuItem>
        )}
        <MenuItem danger onSelect={() => setConfirming("delete")}>
          <Trash2 /> Delete…
        </MenuItem>
      </Menu>
      {confirming === "terminate" && (
        <Confirm title={`Terminate ${isolated(agent.name)}?`} verb="Terminate" action={terminate} onClose={close}>
          Its runs stop, its API keys stop working, and it can never be resumed. What it has done stays on its tasks.
        </Confirm>
      )}
      {confirming === "delete" && (
        <Confirm title={`Delete ${isolated(agent.name)}?`} verb="Delete for good" action={remove} onClose={close}>
          Its runs, instructions and own folder are deleted, with any files that it made there. Its tasks, comments and
          spend stay with the company.
        </Confirm>
      )}
    </>
  );
}

function Steering({ agent }: { agent: Agent }) {
  const newTask = useNewTask();
  const { toggle, busy } = useAgentSwitch(agent);
  const overBudget = agent.pauseReason === "budget";
  const paused = agent.status === "paused" && !overBudget;
  return (
    <>
      <Button
        size="small"
        icon={SquarePen}
        onClick={() => newTask({ assigneeAgentId: agent.id })}
        className="max-sm:hidden"
      >
        Give a task
      </Button>
      <Button size="small" icon={paused ? Play : Pause} busy={busy} onClick={toggle}>
        {paused ? "Resume" : overBudget ? "Keep paused" : "Pause"}
      </Button>
    </>
  );
}
