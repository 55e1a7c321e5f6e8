import { ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";

interface SegmentsProps<T extends string> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  options: { value: T; content: ReactNode; key?: string }[];
  disabled?: boolean;
}

/** A choice between a few ways to look at the same thing. */
export function Segments<T extends string>({ label, value, onChange, options, disabled }: SegmentsProps<T>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      disabled={disabled}
      onValueChange={(next) => next && onChange(next as T)}
      className="flex rounded-lg bg-pressed p-0.5"
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          aria-keyshortcuts={option.key}
          className="flex h-6 items-center gap-1.5 rounded-md px-2 font-medium whitespace-nowrap text-soft hover:text-ink disabled:pointer-events-none disabled:opacity-50 aria-checked:bg-raised aria-checked:text-ink aria-checked:shadow-rest"
        >
          {option.content}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
