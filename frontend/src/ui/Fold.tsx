import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface FoldProps {
  summary: ReactNode;
  initiallyOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** One line that opens to show more. What is folded away is not rendered. */
export function Fold({ summary, initiallyOpen = false, className, children }: FoldProps) {
  const [open, setOpen] = useState(initiallyOpen);
  return (
    <div className={className}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-7 w-full items-center gap-2 rounded-md px-1.5 text-left -outline-offset-2 hover:bg-hover"
      >
        <Chevron open={open} />
        {summary}
      </button>
      {open && children}
    </div>
  );
}

export function Chevron({ open }: { open: boolean }) {
  return <ChevronRight className={clsx("size-3.5 text-muted transition-transform", open && "rotate-90")} />;
}
