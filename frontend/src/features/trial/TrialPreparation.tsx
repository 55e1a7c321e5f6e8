import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { instanceQuery } from "@/api/queries";
import { ProgramList } from "@/features/programs/ProgramList";
import { exitLook, SetupFrame, SetupScreen } from "@/features/setup/SetupFrame";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/states";
import { useStartTrial } from "./useStartTrial";

/** Comes before a trial on a computer that lacks one of its programs. */
export function TrialPreparation() {
  const start = useStartTrial();
  const instance = useQuery(instanceQuery);
  const ready = instance.data?.programs.every(({ path, optional }) => path || optional);
  return (
    <SetupScreen>
      <SetupFrame
        title={ready ? "The trial is ready" : "The trial needs two programs"}
        lead="Its agents are the real Claude Code and Codex. Only the model behind them is simulated, so neither needs an account."
        exit={
          <Link to="/" className={exitLook}>
            Go back
          </Link>
        }
      >
        <Loaded query={instance} what="the programs">
          {({ programs }) => (
            <>
              <ProgramList programs={programs.filter(({ optional }) => !optional)} watch />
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
