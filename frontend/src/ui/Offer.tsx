import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { FormError } from "./Form";

interface Props {
  icon: LucideIcon;
  title: string;
  detail: ReactNode;
  error?: Error | null;
  /** Its buttons. One marked `data-lead` takes the focus when a card opens. */
  children?: ReactNode;
  /** What has to be done first, at full width beneath the words. */
  first?: ReactNode;
}

/** One way to go on, among others. Its buttons drop below the words when there is no room beside them. */
export function Offer({ icon: Icon, title, detail, error = null, first, children }: Props) {
  return (
    <div className="space-y-3 rounded-lg border p-3">
      <div className="flex gap-3">
        <span className="mt-0.5 grid size-9 shrink-0 place-items-center rounded-lg bg-hover text-soft max-sm:hidden">
          <Icon />
        </span>
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2.5">
          <div className="min-w-0 grow basis-48">
            <p className="font-medium">
              <bdi>{title}</bdi>
            </p>
            <p className="text-muted">{detail}</p>
          </div>
          <div className="flex flex-wrap gap-2 empty:hidden">{children}</div>
          {first && <div className="w-full">{first}</div>}
        </div>
      </div>
      <FormError error={error} />
    </div>
  );
}
