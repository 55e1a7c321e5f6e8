import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import { ArrowUpRight, ListTree, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/api/client";
import type { Run } from "@/api/types";
import { useAgent, useAgentName, usePrefix } from "@/features/company/context";
import { Button, buttonLook } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Chevron } from "@/ui/Fold";
import { Pulse } from "@/ui/marks";
import { Stopwatch } from "@/ui/Time";
import { isLive, lengthOf, spendOf, stateOf } from "./facts";
import { PrunedLog } from "./PrunedLog";
import { RawLog } from "./RawLog";
import { OpenFolderButton, StopButton } from "./RunActions";
import { Transcript } from "./Transcript";

const STEPS_SHOWN = 14;

interface Props {
  run: Run;
  /** Set while the task's wait keeps this run from starting. */
  held?: boolean;
  /** Set while it waits for the user to allow a tool call. */
  asking?: boolean;
}

/** A run within a task's story: open while it is live, then one line, unless the user has been looking inside. */
export function RunCard({ run, held, asking }: Props) {
  const live = isLive(run) && !held;
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? live;
  const name = useAgentName(run.agentId);
  const { verb, tone } = stateOf(run);
  const spend = spendOf(run);
  return (
    <article
      aria-label={`Run by ${name}`}
      className={clsx("rounded-lg border", open ? "card" : "border-transparent", live && "border-accent/40")}
    >
      <div className={clsx("flex items-center gap-2", open && "p-1.5")}>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setChosen(!open)}
          className="flex min-h-7 min-w-0 flex-1 items-center gap-2 rounded-md pr-1.5 text-left text-muted hover:bg-hover"
        >
          <span className="mr-0.5 grid w-6 shrink-0 place-items-center">
            {live ? <Pulse /> : <Chevron open={open} />}
          </span>
          <span className={clsx("flex min-w-0", live && "font-medium text-ink", tone === "bad" && "text-bad")}>
            <Clipped>{name}</Clipped>
            <span className="whitespace-pre">
              {` ${held ? "is waiting to start" : asking ? "is waiting for you" : verb}`}
              {run.status === "succeeded" && ` for ${lengthOf(run)}`}
            </span>
          </span>
          {live && run.startedAt && <Stopwatch since={run.startedAt} />}
          {spend && (
            <span className={clsx("ml-auto shrink-0 text-xs tabular-nums", live && "max-sm:hidden")}>{spend}</span>
          )}
        </button>
        {isLive(run) && <StopButton runId={run.id} />}
      </div>
      {open && <RunBody run={run} onTouch={() => setChosen(true)} />}
    </article>
  );
}

function RunBody({ run, onTouch }: { run: Run; onTouch: () => void }) {
  const [raw, setRaw] = useState(false);
  const agent = useAgent(run.agentId);
  const params = usePrefix();
  const account = textOf(run.contextSnapshot.aiConnection, "name");
  return (
    <div onFocusCapture={onTouch} onPointerDownCapture={onTouch}>
      <div className="space-y-2 border-t p-2">
        {run.logPrunedAt ? (
          <PrunedLog at={run.logPrunedAt} />
        ) : raw ? (
          <RawLog runId={run.id} />
        ) : (
          <Transcript run={run} latest={STEPS_SHOWN} />
        )}
        {run.error && (
          <p className={clsx("px-1.5 pb-1 wrap-anywhere", stateOf(run).tone === "bad" ? "text-bad" : "text-muted")}>
            {run.error}
          </p>
        )}
      </div>
      <div className="flex flex-wrap border-t p-1">
        {!run.logPrunedAt && (
          <Button variant="ghost" size="small" icon={raw ? ListTree : SquareTerminal} onClick={() => setRaw(!raw)}>
            {raw ? "Transcript" : "Raw log"}
          </Button>
        )}
        {run.startedAt && <OpenFolderButton runId={run.id} />}
        <p className="w-0 flex-1 self-center truncate px-2 text-right text-xs text-muted max-sm:invisible">
          {account && `Account: ${account}`}
        </p>
        {agent && (
          <Link
            to="/$prefix/agents/$urlKey/runs/$runId"
            params={{ ...params, urlKey: agent.urlKey, runId: run.id }}
            className={buttonLook({ variant: "ghost", size: "small" })}
          >
            Details <ArrowUpRight />
          </Link>
        )}
      </div>
    </div>
  );
}
