import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, byId, reply, textOf } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import type { Agent, Program } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";

export function useProgram(adapterType: string): Program | undefined {
  return useQuery(instanceQuery).data?.programs.find((program) => program.adapterType === adapterType);
}

interface HelpProps {
  program: Program | undefined;
  path: string;
  onPath: (path: string) => void;
}

/** The two ways to supply a missing program: install it, or say where it is. */
export function ProgramHelp({ program, path, onPath }: HelpProps) {
  return (
    <>
      {program && (
        <>
          <p>Install it by running this in a terminal:</p>
          <Copyable text={program.installCommand} />
        </>
      )}
      <TextField
        label={program ? "Or give its full path" : "Program path"}
        literal
        value={path}
        onChange={(event) => onPath(event.target.value)}
        className="text-ink"
      />
    </>
  );
}

/** Repairs an agent whose program could not be started. Saving its settings, changed or not, resumes its tasks. */
export function ProgramFix({ agent }: { agent: Agent }) {
  const [path, setPath] = useState(textOf(agent.adapterConfig, "command") ?? "");
  const body = { adapterConfig: { command: path.trim() || null } };
  const save = useAction(() => reply(api.PATCH("/api/agents/{id}", { ...byId(agent.id), body })), { inline: true });
  return (
    <Form onSubmit={save.run} busy={save.busy} className="space-y-3">
      <ProgramHelp program={useProgram(agent.adapterType)} path={path} onPath={setPath} />
      <FormError error={save.error} />
      <Button type="submit" busy={save.busy}>
        Try again
      </Button>
    </Form>
  );
}
