import { clsx } from "clsx";
import type { ReactNode } from "react";
import { useDocumentTitle } from "@/ui/Page";

const STEPS = ["Company", "Account", "Agent", "First task"] as const;

interface Props {
  /** Absent on a screen that is not one of the steps. */
  step?: (typeof STEPS)[number];
  title: string;
  lead: string;
  /** A way to leave set-up. */
  exit?: ReactNode;
  /** An alternative to this step, shown beneath it. */
  aside?: ReactNode;
  children: ReactNode;
}

export const exitLook = "rounded-sm text-muted underline-offset-2 hover:text-ink hover:underline";

/** The page around a step, which is there while the step loads. */
export function SetupScreen({ children }: { children: ReactNode }) {
  return (
    <main className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-[35rem] px-4 pt-[clamp(1.5rem,5vh,6rem)] pb-12">
        <p className="mb-7 flex items-center gap-2.5 text-base font-semibold">
          <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" className="size-7" /> Paperclip Desktop
        </p>
        {children}
      </div>
    </main>
  );
}

export function SetupFrame({ step, title, lead, exit, aside, children }: Props) {
  useDocumentTitle(title);
  const reached = step ? STEPS.indexOf(step) : -1;
  return (
    <>
      {step && (
        <ol aria-label="Set-up steps" className="mb-8 grid grid-cols-4 gap-1.5 text-xs font-medium text-muted">
          {STEPS.map((name, index) => (
            <li key={name} aria-current={index === reached ? "step" : undefined} className="aria-[current]:text-ink">
              <span className={clsx("mb-2 block h-1 rounded-full", index <= reached ? "bg-accent" : "bg-line")} />
              {name}
            </li>
          ))}
        </ol>
      )}
      <h1 className="text-xl font-semibold">{title}</h1>
      <p className="mt-1.5 mb-6 text-base text-pretty text-soft">{lead}</p>
      <div className="card rounded-xl">{children}</div>
      {aside && <div className="mt-4">{aside}</div>}
      {exit && <p className="mt-5 text-center">{exit}</p>}
    </>
  );
}
