import type { ComponentProps, KeyboardEvent } from "react";
import { isComposing } from "./keyboard";

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit: () => void;
  /** While true, submitting again does nothing. */
  busy?: boolean;
}

/** A form that Command-Enter submits from any field, and that Enter never submits during IME composition. */
export function Form({ onSubmit, busy, ...rest }: FormProps) {
  function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
    if (event.key !== "Enter" || event.defaultPrevented) return;
    if (isComposing(event)) {
      if (event.target instanceof HTMLInputElement) event.preventDefault();
    } else if (event.metaKey || event.ctrlKey) {
      event.preventDefault();
      event.currentTarget.requestSubmit();
    }
  }
  return (
    <form
      autoComplete="off"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles events through portals, so a dialog's form would also submit the one that opened it.
        event.stopPropagation();
        if (!busy) onSubmit();
      }}
      {...rest}
    />
  );
}

export function FormError({ error }: { error: Error | null }) {
  return (
    error && (
      <p role="alert" className="rounded-md bg-bad-wash px-3 py-2 text-bad">
        {error.message}
      </p>
    )
  );
}
