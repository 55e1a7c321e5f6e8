import { clsx } from "clsx";
import { Ban, Check, CircleDot, Hand, X } from "lucide-react";
import { lazy, memo, Suspense } from "react";
import type { ToolCall } from "@/api/types";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { duration } from "@/ui/format";
import { Output } from "@/ui/Output";
import { Stopwatch } from "@/ui/Time";
import { withinFolder } from "./steps";

const DiffView = lazy(async () => ({ default: (await import("./DiffView")).DiffView }));

const STANDINGS = {
  running: { Icon: CircleDot, ink: "animate-beat text-accent-ink", word: "", note: "" },
  waiting: { Icon: Hand, ink: "text-warn", word: "Needs permission", note: "" },
  succeeded: { Icon: Check, ink: "text-muted", word: "", note: "It gave no output." },
  failed: { Icon: X, ink: "text-bad", word: "", note: "It failed and gave no reason." },
  denied: { Icon: Ban, ink: "text-muted", word: "Denied", note: "Permission was denied, so it didn’t run." },
  cutOff: { Icon: X, ink: "text-bad", word: "Cut off", note: "The run ended before this finished." },
};

function standingOf({ state, permission, cutOff }: ToolCall, live: boolean): keyof typeof STANDINGS {
  if (permission === "denied" && state !== "succeeded") return "denied";
  if (cutOff || (state === "running" && !live)) return "cutOff";
  return permission === "waiting" ? "waiting" : state;
}

function timeOf({ durationMs }: ToolCall): string {
  if (durationMs === undefined) return "";
  if (durationMs < 100) return "<0.1s";
  return durationMs < 9950 ? `${(durationMs / 1000).toFixed(1)}s` : duration(durationMs);
}

interface Props {
  call: ToolCall;
  /** Whether the call's run is still going. */
  live: boolean;
  folder: string | null;
}

/** One tool call: a line with its state and duration, which opens to its input, changes and output. */
export const ToolStep = memo(function ToolStep({ call, live, folder }: Props) {
  const standing = standingOf(call, live);
  const { Icon, ink, word, note } = STANDINGS[standing];
  const subject = call.title.startsWith(`${call.name} `) ? call.title.slice(call.name.length + 1) : call.title;
  const input = call.input || call.title;
  const output = standing === "cutOff" ? "" : call.output;
  // The start of a call that asked lies before its wait, which is not its own time.
  const since = standing === "running" && !call.permission && call.startedAt;
  return (
    <Fold
      summary={
        <>
          <Clipped className="max-w-2/5 shrink-0 font-medium text-soft">{call.label ?? call.name}</Clipped>
          <Clipped className={clsx("flex-1 text-muted", !call.label && "font-mono text-xs")}>
            {subject === call.name ? "" : withinFolder(subject, folder)}
          </Clipped>
          <span className={clsx("shrink-0 text-xs tabular-nums", standing === "waiting" ? ink : "text-muted")}>
            {word || (since ? <Stopwatch since={since} /> : timeOf(call))}
          </span>
          <Icon role="img" aria-label={standing === "cutOff" ? "failed" : standing} className={clsx("size-3.5", ink)} />
        </>
      }
    >
      <div className="space-y-1.5 pt-0.5 pr-1.5 pb-2 pl-7">
        {call.diffs ? (
          <Suspense>
            <DiffView diffs={call.diffs} folder={folder} />
          </Suspense>
        ) : (
          input && <Output label="Input">{input}</Output>
        )}
        {output ? (
          <Output label="Output">{output}</Output>
        ) : (
          note && !(call.diffs && standing === "succeeded") && <p className="text-muted">{note}</p>
        )}
      </div>
    </Fold>
  );
});
