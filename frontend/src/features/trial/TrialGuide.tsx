import { Link } from "@tanstack/react-router";
import { clsx } from "clsx";
import { Circle, CircleAlert, CircleCheck, CircleX, FlaskConical, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Trial, TrialStep } from "@/api/types";
import type { Action } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Chevron } from "@/ui/Fold";

const DISCLAIMER = "The model is scripted, and no cost here is real.";

/** From this size the steps fit above a task without crowding it. */
const ROOMY = { width: 1100, height: 720 };

const MARKS: Record<TrialStep["state"], ReactNode> = {
  pending: <Circle role="img" aria-label="To come" className="text-muted opacity-60" />,
  running: <LoaderCircle role="img" aria-label="Under way" className="animate-spin text-accent-ink" />,
  needs_you: <CircleAlert role="img" aria-label="Needs you" className="text-warn" />,
  passed: <CircleCheck role="img" aria-label="Done" className="text-good" />,
  failed: <CircleX role="img" aria-label="Failed" className="text-bad" />,
};

export function currentStep({ steps }: Trial): TrialStep | undefined {
  return steps.find(({ state }) => state !== "passed");
}

function headline(trial: Trial): string {
  const step = currentStep(trial);
  if (trial.state === "cancelled") return "The trial was stopped.";
  if (!step) return "That’s the whole story. Look around as long as you like.";
  if (trial.state === "needs_you") return `Your turn. ${step.detail}`;
  return trial.state === "failed" ? `This step failed: ${step.title}` : step.title;
}

interface Props {
  /** Absent in a simulated company whose story is no longer being played. */
  trial?: Trial | null;
  /** Set while it is not known whether a story is being played. `retry` is there once asking has failed. */
  unknown?: { retry?: () => void };
  leave: Action;
  /** What leaving is called once the story is over. */
  onward: string;
}

export function TrialGuide({ trial, unknown, leave, onward }: Props) {
  const [chosen, setChosen] = useState<boolean>();
  const [roomy] = useState(() => innerWidth >= ROOMY.width && innerHeight >= ROOMY.height);
  const open = chosen ?? (roomy || trial?.state === "failed");
  const playing = trial?.state === "running" || trial?.state === "needs_you";
  const step = playing ? currentStep(trial) : undefined;
  const passed = trial?.steps.filter(({ state }) => state === "passed").length ?? 0;
  return (
    <section aria-label="Trial" className="relative shrink-0 border-b bg-accent-wash">
      <div className="flex flex-wrap items-center gap-y-1 py-2 sm:gap-x-3 pr-3 pl-3 md:pl-5">
        <span
          title={DISCLAIMER}
          className="flex h-5.5 items-center gap-1.5 rounded-full bg-accent pr-2.5 pl-2 text-xs font-medium text-white max-lg:mr-auto"
        >
          <FlaskConical className="size-3 max-sm:hidden" /> Simulated
        </span>
        <p role="status" className="min-w-0 font-medium max-lg:order-last max-lg:w-full lg:flex-1">
          <Linked
            text={trial ? headline(trial) : unknown?.retry ? "Couldn’t load the trial’s steps." : DISCLAIMER}
            identifier={step?.issueIdentifier}
          />
        </p>
        <div className="flex gap-1">
          {unknown?.retry && (
            <Button variant="ghost" size="small" onClick={unknown.retry}>
              Try again
            </Button>
          )}
          {trial && (
            <Button
              variant="ghost"
              size="small"
              aria-expanded={open}
              onClick={() => setChosen(!open)}
              className="tabular-nums"
            >
              {step ? `Step ${passed + 1} of ${trial.steps.length}` : "Steps"} <Chevron open={open} />
            </Button>
          )}
          <Button
            size="small"
            variant={trial?.state === "passed" ? "primary" : "secondary"}
            busy={leave.busy}
            onClick={() => leave.run()}
          >
            {playing || unknown ? "Leave the trial" : onward}
          </Button>
        </div>
      </div>
      {trial && open && (
        <ol
          aria-label="Steps"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
          tabIndex={0}
          className="max-h-[38vh] space-y-1 overflow-y-auto px-3 pb-3 -outline-offset-2 md:px-5"
        >
          {trial.steps.map((each) => (
            <li key={each.title} className="flex gap-2.5 [&>svg]:mt-0.5">
              {MARKS[each.state]}
              <div className="flex min-w-0 flex-wrap gap-x-2.5 wrap-anywhere">
                <p className={clsx(each.state === "pending" ? "text-muted" : "font-medium")}>
                  <Linked text={each.title} identifier={each.issueIdentifier} />
                </p>
                {each.detail && each.state !== "needs_you" && (
                  <p className={each.state === "failed" ? "text-bad" : "text-soft"}>{each.detail}</p>
                )}
              </div>
            </li>
          ))}
        </ol>
      )}
      {step && trial && (
        <div
          className="absolute -bottom-px left-0 h-0.5 bg-accent transition-[width] duration-500"
          style={{ width: `${((passed + 0.5) / trial.steps.length) * 100}%` }}
        />
      )}
    </section>
  );
}

/** A sentence that links to its task: where it names it, or else at its end. */
function Linked({ text, identifier }: { text: string; identifier?: string | null }) {
  const params = usePrefix();
  if (!identifier) return text;
  const at = text.indexOf(identifier);
  return (
    <>
      {at < 0 ? `${text} ` : text.slice(0, at)}
      <Link
        to="/$prefix/issues/$identifier"
        params={{ ...params, identifier }}
        className={clsx("link whitespace-nowrap", at < 0 && "ml-1 font-normal")}
      >
        {identifier}
      </Link>
      {at >= 0 && text.slice(at + identifier.length)}
    </>
  );
}
