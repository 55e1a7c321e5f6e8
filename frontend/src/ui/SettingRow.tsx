import { type ReactNode, useId } from "react";
import type { Action } from "@/api/useAction";
import { FormError } from "./Form";

interface SettingRowProps {
  title: ReactNode;
  detail: ReactNode;
  error: Error | null;
  children: ReactNode;
}

export function SettingRow({ title, detail, error, children }: SettingRowProps) {
  return (
    <div className="space-y-2 px-4 py-3">
      <div className="flex items-center justify-between gap-4">
        <div className="min-w-0">
          <p className="font-medium">{title}</p>
          <p className="text-muted">{detail}</p>
        </div>
        {children}
      </div>
      <FormError error={error} />
    </div>
  );
}

interface SwitchRowProps {
  title: string;
  detail: ReactNode;
  on: boolean;
  /** Set while something else decides, which `detail` should name. */
  locked?: boolean;
  change: Action<boolean>;
}

/** A setting that takes effect as it is switched. */
export function SwitchRow({ title, detail, on, locked, change }: SwitchRowProps) {
  const id = useId();
  return (
    <SettingRow
      title={<label htmlFor={id}>{title}</label>}
      detail={<span id={`${id}-detail`}>{detail}</span>}
      error={change.error}
    >
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={on}
        aria-describedby={`${id}-detail`}
        disabled={locked}
        onClick={() => change.busy || change.run(!on)}
        className="group h-5 w-9 shrink-0 rounded-full bg-muted p-0.5 transition-colors disabled:opacity-40 aria-checked:bg-accent"
      >
        <span className="block size-4 rounded-full bg-white shadow-rest transition-transform group-aria-checked:translate-x-4" />
      </button>
    </SettingRow>
  );
}
