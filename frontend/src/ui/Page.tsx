import { ChevronRight, PanelLeft } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useId } from "react";
import { IconButton } from "./Button";

/** Opens the sidebar, on screens too narrow to show it all the time. */
export const OpenSidebar = createContext<() => void>(() => {});

export function useDocumentTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Paperclip Desktop`;
  }, [title]);
}

interface PageProps {
  title: string;
  /** A link to the page above this one. A page that has a parent brings its own level-one heading. */
  parent?: ReactNode;
  /** Repeats the page's heading in the bar, for when that has scrolled away. */
  reminder?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** The content pane's bar and the space beneath it. */
export function Page({ title, parent, reminder, actions, children }: PageProps) {
  useDocumentTitle(reminder ? `${title} ${reminder}` : title);
  const openSidebar = use(OpenSidebar);
  const Title = parent ? "span" : "h1";
  return (
    <>
      <header className="flex h-12 shrink-0 items-center gap-1.5 border-b pr-3 pl-3 md:pl-5">
        <IconButton icon={PanelLeft} label="Open the sidebar" onClick={openSidebar} className="md:hidden" />
        {parent && (
          <>
            <span className="max-w-28 shrink-0 truncate p-0.5 font-medium text-muted hover:text-ink sm:max-w-40">
              {parent}
            </span>
            <ChevronRight className="size-3.5 text-muted" />
          </>
        )}
        <Title
          data-reminder={reminder}
          className="mr-auto truncate font-medium after:ml-2 after:[unicode-bidi:isolate] after:font-normal after:text-muted after:content-[attr(data-reminder)]"
        >
          {title}
        </Title>
        {actions}
      </header>
      {children}
    </>
  );
}

/** A scrolling column of comfortable width. */
export function Column({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
    <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
      <div className="mx-auto max-w-3xl space-y-9 px-4 pt-6 pb-16 sm:px-8 sm:pt-9">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, action, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="space-y-3">
      <div className="flex items-end justify-between gap-4">
        <div className="min-w-0">
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          {description && <p className="mt-0.5 text-muted">{description}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

export function List({ children }: { children: ReactNode }) {
  return <ul className="card divide-y overflow-hidden">{children}</ul>;
}

/** Labelled figures, side by side. */
export function Figures({ figures }: { figures: Record<string, ReactNode> }) {
  return (
    <dl className="card grid grid-cols-2 gap-x-4 gap-y-3 p-4 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
      {Object.entries(figures).map(([label, figure]) => (
        <div key={label} className="min-w-0">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="mt-0.5 truncate text-lg font-semibold tabular-nums">{figure}</dd>
        </div>
      ))}
    </dl>
  );
}
