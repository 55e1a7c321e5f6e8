import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { instanceQuery } from "@/api/queries";
import type { Program } from "@/api/types";
import { ProgramList } from "@/features/programs/ProgramList";
import { exitLook, SetupFrame, SetupScreen } from "@/features/setup/SetupFrame";
import { Button } from "@/ui/Button";
import { Choices } from "@/ui/fields";
import { Loaded } from "@/ui/states";
import { canRun, programsOfTrial, type Runner, useStartTrial } from "./useStartTrial";

const RUNNERS: { value: Runner; label: string; detail: string }[] = [
  { value: "legacy", label: "Command line", detail: "Agents call the API and set their tasks’ status." },
  { value: "native", label: "Native runner", detail: "Agents use tools, and the app checks what they claim." },
];

function titleFor(needed: Program[]): string {
  const [missing, ...others] = needed.filter(({ path }) => !path);
  if (missing) return `The trial needs ${others.length === 0 ? missing.name : "these programs"}`;
  return needed.every(canRun) ? "The trial is ready" : "The trial needs a newer Node.js";
}

/** Comes before a trial, to choose its runner or to install a program that it lacks. */
export function TrialPreparation() {
  const [runner, setRunner] = useState<Runner>("legacy");
  const start = useStartTrial(runner);
  const instance = useQuery(instanceQuery);
  const needed = programsOfTrial(instance.data?.programs ?? [], runner);
  const ready = instance.data !== undefined && needed.every(canRun);
  return (
    <SetupScreen>
      <SetupFrame
        title={instance.data ? titleFor(needed) : "Trial options"}
        lead="Its agents are the real Claude Code and Codex. Only the model behind them is simulated, so neither needs an account."
        exit={
          <Link to="/" className={exitLook}>
            Go back
          </Link>
        }
      >
        <Loaded query={instance} what="the programs">
          {() => (
            <>
              <div className="border-b px-4 py-3">
                <Choices label="How the agents work" value={runner} onChange={setRunner} options={RUNNERS} sideBySide />
              </div>
              <ProgramList programs={needed} watch />
              <div className="flex justify-end border-t px-4 py-3">
                <Button variant="primary" disabled={!ready} busy={start.busy} onClick={() => start.run()}>
                  Start the trial
                </Button>
              </div>
            </>
          )}
        </Loaded>
      </SetupFrame>
    </SetupScreen>
  );
}
