import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** What a panel says when it has nothing to list. */
export function Note({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <p className="flex h-full flex-col items-center justify-center gap-2 px-5 text-center text-muted">
      <Icon />
      <span>{children}</span>
    </p>
  );
}
