import { useQuery } from "@tanstack/react-query";
import { Info } from "lucide-react";
import { memo, useMemo, useState } from "react";
import { transcriptQuery } from "@/api/runOutput";
import type { Run, TranscriptEntry } from "@/api/types";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { plural } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { Loaded } from "@/ui/states";
import { isLive } from "./facts";
import { toSteps } from "./steps";
import { ToolStep } from "./ToolStep";

const MORE_STEPS = 200;

/** What an agent said and did in one run. Only the `latest` steps show until the user asks for more. */
export function Transcript({ run, latest }: { run: Run; latest: number }) {
  const transcript = useQuery(transcriptQuery(run.id));
  const steps = useMemo(() => toSteps(transcript.data ?? []), [transcript.data]);
  const [revealedFrom, setRevealedFrom] = useState<number>();
  const hidden = revealedFrom ?? Math.max(0, steps.length - latest);
  return (
    <Loaded query={transcript} what="the transcript">
      {() => (
        <div role="log" aria-label="Transcript" className="space-y-0.5">
          {hidden > 0 && (
            <Button variant="ghost" size="small" onClick={() => setRevealedFrom(Math.max(0, hidden - MORE_STEPS))}>
              Show {plural(Math.min(hidden, MORE_STEPS), "earlier step")}
            </Button>
          )}
          {steps
            .slice(hidden)
            .map(({ seq, kind, text, tool }) =>
              tool ? (
                <ToolStep key={seq} call={tool} live={isLive(run)} folder={run.folder} />
              ) : (
                <Step key={seq} kind={kind} text={text} />
              ),
            )}
          {steps.length === 0 && (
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
  switch (kind) {
    case "thought":
      return (
        <Fold summary={<Clipped className="text-muted italic">{text.slice(0, 200).replaceAll("*", "")}</Clipped>}>
          <div className="py-1 pr-1.5 pl-7 text-soft">
            <Markdown text={text} small />
          </div>
        </Fold>
      );
    case "notice":
      return (
        <p className="flex gap-2 px-1.5 py-1 wrap-anywhere text-muted">
          <Info className="mt-0.75 size-3.5" /> {text}
        </p>
      );
    case "output":
      return <pre className="px-1.5 font-mono text-xs wrap-anywhere whitespace-pre-wrap text-soft">{text}</pre>;
    default:
      return (
        <div className="px-1.5 py-1">
          <Markdown text={text} small />
        </div>
      );
  }
});
