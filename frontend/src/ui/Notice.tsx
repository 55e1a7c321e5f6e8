import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

const tones = {
  calm: { box: "bg-sunken", icon: "text-muted" },
  warn: { box: "border-warn/25 bg-warn-wash", icon: "text-warn" },
  bad: { box: "border-bad/25 bg-bad-wash", icon: "text-bad" },
};

interface NoticeProps {
  tone: keyof typeof tones;
  icon: LucideIcon;
  title: ReactNode;
  children?: ReactNode;
}

/** A lasting condition, explained where it matters, with its fix among the children. */
export function Notice({ tone, icon: Icon, title, children }: NoticeProps) {
  return (
    <div className={clsx("flex gap-3 rounded-lg border p-3.5", tones[tone].box)}>
      <Icon className={clsx("mt-0.5", tones[tone].icon)} />
      <div className="min-w-0 flex-1">
        <p role="status" className="font-medium">
          {title}
        </p>
        {children && <div className="mt-1 space-y-3 text-soft empty:hidden">{children}</div>}
      </div>
    </div>
  );
}
