import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import type { Program } from "@/api/types";
import { useAction } from "@/api/useAction";

export type Runner = "legacy" | "native";

/** The programs that the story runs, of which none is optional. The native runner reaches Claude Code through one more. */
export function programsOfTrial(programs: Program[], runner: Runner): Program[] {
  return programs
    .filter(({ optional, adapterType }) => !optional || (runner === "native" && adapterType === "claude_acp"))
    .map((program) => ({ ...program, optional: false }));
}

export const canRun = ({ path, problem }: Program) => Boolean(path) && !problem;

/** Starts the story in a simulated company and goes there, or first to where its programs are installed. */
export function useStartTrial(runner: Runner = "legacy") {
  const client = useQueryClient();
  const navigate = useNavigate();
  return useAction(
    async () => {
      const { programs } = await client.fetchQuery({ ...instanceQuery, staleTime: 0 });
      const ready = programsOfTrial(programs, runner).every(canRun);
      return ready ? reply(api.POST("/api/trials", { body: { runner } })) : null;
    },
    {
      onDone: (trial) =>
        navigate(trial ? { to: "/$prefix/issues", params: { prefix: trial.issuePrefix } } : { to: "/try-it" }),
    },
  );
}
