import { clsx } from "clsx";
import { Check, CircleAlert, Image, LoaderCircle, X } from "lucide-react";
import { Notice } from "@/ui/Notice";
import type { Entry } from "../catalog";
import type { Report } from "../report";
import { Note } from "./Note";

const MARKS = {
  running: <LoaderCircle role="img" aria-label="Running" className="size-3.5 animate-spin text-muted" />,
  passed: <Check role="img" aria-label="Passed" className="size-3.5 text-good" />,
  failed: <X role="img" aria-label="Failed" className="size-3.5 text-bad" />,
};

export function Steps({ story, report }: { story: Entry; report: Report }) {
  const { steps, failure, consoleErrors } = report;
  const troubles = [
    ...(failure ? [{ title: "The story failed", text: failure }] : []),
    ...[...new Set(consoleErrors)].map((text) => ({ title: "An error was written to the console", text })),
  ];
  if (troubles.length === 0 && !story.tags.includes("play-fn")) {
    return (
      <Note icon={Image}>
        This story has no steps. It is in <code className="font-mono text-xs">{story.importPath.slice(2)}</code>.
      </Note>
    );
  }
  return (
    <div className="space-y-2 px-3 py-2.5 md:px-5">
      {troubles.map(({ title, text }) => (
        <Notice key={title + text} tone="bad" icon={CircleAlert} title={title}>
          <p className="font-mono text-xs wrap-anywhere whitespace-pre-wrap">{text}</p>
        </Notice>
      ))}
      <ol aria-label="Steps">
        {steps.map(({ name, depth, kind, state }, index) => (
          <li
            key={index}
            style={{ paddingLeft: depth * 22 }}
            className={clsx("flex min-h-6.5 items-center gap-2", kind === "step" ? "font-medium" : "text-soft")}
          >
            {MARKS[state]}
            <span className="min-w-0">{name}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
