import { type ReactNode, useId } from "react";

interface ChoiceProps {
  /** Radio buttons share one. Without it the choice is a checkbox. */
  group?: string;
  label: string;
  detail?: ReactNode;
  checked: boolean;
  onToggle: () => void;
}

export function Choice({ group, label, detail, checked, onToggle }: ChoiceProps) {
  const id = useId();
  return (
    <label className="flex gap-2.5 rounded-md border border-line-strong px-2.5 py-1.5 hover:bg-hover has-checked:border-accent/60 has-checked:bg-accent-wash">
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        onChange={onToggle}
        aria-label={label}
        aria-describedby={detail ? id : undefined}
        className="mt-0.75 size-3.5 shrink-0"
      />
      <span className="min-w-0 flex-1 wrap-anywhere">
        <bdi className="font-medium">{label}</bdi>
        {detail && (
          <span id={id} className="block whitespace-pre-line text-soft">
            {detail}
          </span>
        )}
      </span>
    </label>
  );
}
