import { clsx } from "clsx";
import { ChevronsUpDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useImperativeHandle, useLayoutEffect, useRef } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface FieldProps extends Labelled {
  className?: string;
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, className, children }: FieldProps) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Attributes that stop the system from correcting what is typed. */
export const VERBATIM = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" };

interface TextFieldProps extends Labelled, ComponentProps<"input"> {
  /** For paths, addresses and other text that must be exact. */
  literal?: boolean;
}

export function TextField({ label, hint, literal, className, ...rest }: TextFieldProps) {
  return (
    <Field label={label} hint={hint} className={className}>
      {(control) => (
        <input
          dir={literal ? "ltr" : "auto"}
          className={clsx("control h-9", literal && "not-placeholder-shown:font-mono")}
          {...control}
          {...(literal && VERBATIM)}
          {...rest}
        />
      )}
    </Field>
  );
}

export function Select(props: ComponentProps<"select">) {
  return (
    <div className="relative">
      <select className="control h-9 appearance-none truncate pr-8" {...props} />
      <ChevronsUpDown className="pointer-events-none absolute top-2.75 right-2.5 size-3.5 text-muted" />
    </div>
  );
}

export function SelectField({ label, hint, className, ...rest }: Labelled & ComponentProps<"select">) {
  return (
    <Field label={label} hint={hint} className={className}>
      {(control) => <Select {...control} {...rest} />}
    </Field>
  );
}

function fitToContent(element: HTMLTextAreaElement) {
  // The parent holds its height meanwhile, or the page would scroll as the field collapses to be measured.
  const parent = element.parentElement;
  parent?.style.setProperty("min-height", `${parent.offsetHeight}px`);
  element.style.height = "auto";
  element.style.height = `${element.scrollHeight + element.offsetHeight - element.clientHeight}px`;
  parent?.style.removeProperty("min-height");
}

/** A text area that grows with its text. CSS `field-sizing` would do, but WebKit lacks it. */
export function TextArea({ className, ref, ...rest }: ComponentProps<"textarea">) {
  const element = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => element.current as HTMLTextAreaElement);
  useLayoutEffect(() => {
    const area = element.current;
    if (!area) return;
    const refit = () => fitToContent(area);
    refit();
    window.addEventListener("resize", refit);
    return () => window.removeEventListener("resize", refit);
  });
  return (
    <textarea ref={element} dir="auto" rows={1} className={clsx("block w-full resize-none", className)} {...rest} />
  );
}

interface ChoicesProps<T extends string> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  options: { value: T; label: string; detail?: ReactNode }[];
  sideBySide?: boolean;
}

/** Radio buttons drawn as cards, for a choice that needs explaining. */
export function Choices<T extends string>({ label, value, onChange, options, sideBySide }: ChoicesProps<T>) {
  const group = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className={clsx("grid gap-2", sideBySide && (options.length === 3 ? "sm:grid-cols-3" : "sm:grid-cols-2"))}>
        {options.map((option) => (
          <label
            key={option.value}
            className="card flex gap-2.5 border-line-strong p-3 hover:bg-sunken has-checked:border-accent has-checked:bg-accent-wash"
          >
            <input
              type="radio"
              name={group}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
              aria-label={option.label}
              aria-describedby={group + option.value}
              className="mt-0.5 size-4 shrink-0 appearance-none rounded-full border border-muted checked:border-5 checked:border-accent checked:bg-white"
            />
            <span className="min-w-0">
              <span className="block font-medium">{option.label}</span>
              <span id={group + option.value} className="block text-soft">
                {option.detail}
              </span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
