import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/api/client";
import { Button } from "./Button";

const SKELETON_WIDTHS = ["w-2/5", "w-3/5", "w-1/2", "w-1/3"];

/** Appears late, so that a quick load does not flicker. */
export function Loading() {
  return (
    <div role="status" aria-label="Loading" className="mx-auto w-full max-w-3xl animate-late space-y-5 p-5">
      {SKELETON_WIDTHS.map((width) => (
        <div key={width} className={`h-3 animate-pulse rounded-full bg-pressed ${width}`} />
      ))}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center px-6 py-[clamp(2rem,14vh,8rem)] text-center in-[.card]:py-5">
      <span className="card mb-4 grid size-11 place-items-center rounded-xl text-muted">
        <Icon className="size-5" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="mt-1 max-w-full text-balance text-muted">{children}</p>
      {action && <div className="mt-5">{action}</div>}
    </div>
  );
}

/** The empty state of one section of a page. */
export function Nothing({ children }: { children: ReactNode }) {
  return <p className="rounded-lg border border-dashed border-line-strong px-4 py-4 text-muted">{children}</p>;
}

export function Failure({ what, error, onRetry }: { what: string; error: Error; onRetry: () => void }) {
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title={`Couldn’t load ${what}`} action={<Button onClick={onRetry}>Try again</Button>}>
        {error.message}
      </Empty>
    </div>
  );
}

type Loadable<T> = Pick<UseQueryResult<T>, "data" | "error"> & { refetch: () => unknown };

/** Several queries as one, for `Loaded`. `data` is what the caller makes of them, once it has enough. */
export function together<T>(queries: Loadable<unknown>[], data: T | undefined): Loadable<T> {
  return {
    data,
    error: queries.find(({ error }) => error)?.error ?? null,
    refetch: () => queries.map((query) => query.refetch()),
  };
}

interface LoadedProps<T> {
  query: Loadable<T>;
  /** Completes "Couldn’t load …". */
  what: string;
  children: (data: T) => ReactNode;
}

/** Renders a query's data, or its loading or failed state. Data that was loaded stays when a refresh fails. */
export function Loaded<T>({ query, what, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error instanceof ApiError && query.error.status === 404) {
    return (
      <Empty icon={SearchX} title={`Couldn’t find ${what}`}>
        The link may be mistyped, or what it led to may be gone.
      </Empty>
    );
  }
  if (query.error) return <Failure what={what} error={query.error} onRetry={() => query.refetch()} />;
  return <Loading />;
}
