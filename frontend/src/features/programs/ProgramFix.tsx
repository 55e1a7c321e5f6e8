import { useState } from "react";
import { api, byId, reply, textOf } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { KINDS, kindOf } from "@/features/agents/programs";
import { Button } from "@/ui/Button";
import { Fold } from "@/ui/Fold";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { InstallProgram } from "./InstallProgram";
import { NodeAdvice } from "./NodeProblem";
import { useProgram } from "./useProgram";

/** Repairs an agent whose program could not be started: by installing it, or by saying where it is. */
export function ProgramFix({ agent }: { agent: Agent }) {
  const kind = kindOf(agent);
  const program = useProgram(kind && KINDS[kind].program);
  const companion = useProgram(kind && KINDS[kind].companion);
  if (program?.problem && !textOf(agent.adapterConfig, "command")) return <NodeAdvice />;
  // An agent with a path of its own would not use what is installed.
  if (!program || program.path || textOf(agent.adapterConfig, "command")) {
    return companion && !companion.path ? <InstallProgram program={companion} /> : <PathForm agent={agent} />;
  }
  return (
    <div className="space-y-2 pt-1.5">
      <InstallProgram program={program} />
      <Fold summary="I already have it" className="-ml-1.5">
        <div className="pl-1.5">
          <PathForm agent={agent} />
        </div>
      </Fold>
    </div>
  );
}

/** Saving an agent's settings, changed or not, resumes its tasks. */
function PathForm({ agent }: { agent: Agent }) {
  const [path, setPath] = useState(textOf(agent.adapterConfig, "command") ?? "");
  const body = { adapterConfig: { command: path.trim() || null } };
  const save = useAction(() => reply(api.PATCH("/api/agents/{id}", { ...byId(agent.id), body })), { inline: true });
  return (
    <Form onSubmit={save.run} busy={save.busy} className="space-y-3 pt-1">
      <TextField
        label="Program path"
        literal
        value={path}
        onChange={(event) => setPath(event.target.value)}
        className="text-ink"
      />
      <FormError error={save.error} />
      <Button type="submit" busy={save.busy}>
        Try again
      </Button>
    </Form>
  );
}
