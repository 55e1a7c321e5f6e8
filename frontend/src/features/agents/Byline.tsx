import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Clipped } from "@/ui/Clipped";

interface Props {
  job?: string;
  className?: string;
  children: ReactNode;
}

/** An agent's job and the facts that follow it, on one line. A long job gives way to them, except on a phone. */
export function Byline({ job, className, children }: Props) {
  return (
    <span className={clsx("flex min-w-0", className)}>
      {job && <Clipped>{job}</Clipped>}
      <span className={clsx("truncate whitespace-pre", job && "max-w-2/3 shrink-0 max-sm:hidden")}>
        {job && " · "}
        {children}
      </span>
    </span>
  );
}
