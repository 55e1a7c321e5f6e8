import { clsx } from "clsx";
import { type ReactNode, useId } from "react";

interface ChoiceProps {
  /** Radio buttons share one. Without it the choice is a checkbox. */
  group?: string;
  label: string;
  detail?: ReactNode;
  /** Sizes it like the cards of `Choices`, to stand among them. */
  roomy?: boolean;
  checked: boolean;
  onToggle: () => void;
}

export function Choice({ group, label, detail, roomy, checked, onToggle }: ChoiceProps) {
  const id = useId();
  return (
    <label
      className={clsx(
        "flex gap-2.5 border border-line-strong hover:bg-hover has-checked:border-accent/60 has-checked:bg-accent-wash",
        roomy ? "rounded-lg p-3" : "rounded-md px-2.5 py-1.5",
      )}
    >
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        onChange={onToggle}
        aria-label={label}
        aria-describedby={detail ? id : undefined}
        className={clsx("shrink-0", roomy ? "mt-0.5 size-4" : "mt-0.75 size-3.5")}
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
