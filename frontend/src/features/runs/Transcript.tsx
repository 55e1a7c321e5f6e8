import { useQuery } from "@tanstack/react-query";
import { Check, Info, LoaderCircle, X } from "lucide-react";
import { memo, useMemo, useState } from "react";
import { transcriptQuery } from "@/api/runOutput";
import type { Run, ToolCall, TranscriptEntry } from "@/api/types";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { plural } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { Loaded } from "@/ui/states";
import { isLive } from "./facts";
import { Output } from "./Output";
import { toSteps } from "./steps";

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
          {steps.slice(hidden).map((step) => (
            <Step key={step.seq} kind={step.kind} text={step.text} tool={step.tool} />
          ))}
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

const Step = memo(function Step({ kind, text = "", tool }: Pick<TranscriptEntry, "kind" | "text" | "tool">) {
  if (tool) return <Tool call={tool} />;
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

const TOOL_MARKS = {
  running: <LoaderCircle role="img" aria-label="running" className="size-3.5 animate-spin text-accent-ink" />,
  succeeded: <Check role="img" aria-label="succeeded" className="size-3.5 text-muted" />,
  failed: <X role="img" aria-label="failed" className="size-3.5 text-bad" />,
};

function Tool({ call }: { call: ToolCall }) {
  return (
    <Fold
      summary={
        <>
          <Clipped className="max-w-2/5 shrink-0 font-medium text-soft">{call.name}</Clipped>
          <Clipped className="flex-1 font-mono text-xs text-muted">
            {call.title.startsWith(`${call.name} `) ? call.title.slice(call.name.length) : call.title}
          </Clipped>
          {TOOL_MARKS[call.state]}
        </>
      }
    >
      <div className="space-y-1.5 pt-0.5 pr-1.5 pb-2 pl-7">
        <Output label="Input">{call.input || call.title}</Output>
        {call.output && <Output label="Output">{call.output}</Output>}
      </div>
    </Fold>
  );
}
