import { clsx } from "clsx";
import { Info } from "lucide-react";
import { memo } from "react";
import type { Run, TranscriptEntry } from "@/api/types";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { plural } from "@/ui/format";
import { Markdown, MarkdownOpening } from "@/ui/Markdown";
import { Output } from "@/ui/Output";
import { Loaded } from "@/ui/states";
import { isLive } from "./facts";
import { ToolStep } from "./ToolStep";
import { useSteps } from "./useSteps";

// Anything longer is folded, since laying out a page of such steps would stall the window.
const LONGEST_OPEN_LINE = 1000;
const LONGEST_OPEN_TEXT = 20_000;

/** What an agent said and did in one run. Only the `latest` steps show until the user asks for more. */
export function Transcript({ run, latest }: { run: Run; latest: number }) {
  const { query, steps, earlier, backToEnd } = useSteps(run.id, latest);
  return (
    <Loaded query={query} what="the transcript">
      {() => (
        <div role="log" aria-label="Transcript" className="space-y-0.5">
          {earlier && (
            <Button variant="ghost" size="small" busy={earlier.busy} onClick={earlier.show}>
              Show {earlier.count ? plural(earlier.count, "earlier step") : "earlier steps"}
            </Button>
          )}
          {steps.map(({ seq, kind, text, tool }) =>
            tool ? (
              <ToolStep key={seq} call={tool} live={isLive(run)} folder={run.folder} />
            ) : (
              <Step key={seq} kind={kind} text={text} />
            ),
          )}
          {backToEnd && (
            <Button size="small" className="m-1.5" onClick={backToEnd}>
              Skip to the latest steps
            </Button>
          )}
          {steps.length === 0 && !earlier && (
            <p className="px-1.5 py-1 text-muted">
              {run.status === "queued"
                ? "This run hasn’t started yet."
                : isLive(run)
                  ? "Getting started…"
                  : "This run left no transcript."}
            </p>
          )}
        </div>
      )}
    </Loaded>
  );
}

const Step = memo(function Step({ kind, text = "" }: Pick<TranscriptEntry, "kind" | "text">) {
  if (kind === "output") {
    return text.length > LONGEST_OPEN_LINE ? (
      <Fold summary={<Clipped className="font-mono text-xs text-soft">{text.slice(0, 200)}</Clipped>}>
        <div className="pt-0.5 pr-1.5 pb-2 pl-7">
          <Output label="Output">{text}</Output>
        </div>
      </Fold>
    ) : (
      <pre className="px-1.5 font-mono text-xs wrap-anywhere whitespace-pre-wrap text-soft">{text}</pre>
    );
  }
  const thought = kind === "thought";
  if (thought || text.length > LONGEST_OPEN_TEXT) {
    return (
      <Fold
        summary={
          <Clipped className={clsx(thought && "text-muted italic")}>
            <MarkdownOpening text={text} />
          </Clipped>
        }
      >
        <div className={clsx("py-1 pr-1.5 pl-7", thought && "text-soft")}>
          <Markdown text={text} small />
        </div>
      </Fold>
    );
  }
  return kind === "notice" ? (
    <p className="flex gap-2 px-1.5 py-1 wrap-anywhere text-muted">
      <Info className="mt-0.75 size-3.5" /> {text}
    </p>
  ) : (
    <div className="px-1.5 py-1">
      <Markdown text={text} small />
    </div>
  );
});
