import { clsx } from "clsx";
import { createContext, type ReactNode, use, useId } from "react";
import type { Secret } from "@/features/secrets/queries";
import { capitalised } from "@/ui/format";
import type { Shape } from "./shape";
import { isWithin, type Path, type Problem, pointerOf } from "./values";

interface Editing {
  set: (path: Path, value: unknown) => void;
  problems: Problem[];
  secrets: Secret[];
}

export const EditingContext = createContext<Editing>({ set: () => {}, problems: [], secrets: [] });

export interface Props<Kind extends Shape["kind"] = Shape["kind"]> {
  shape: Shape & { kind: Kind };
  value: unknown;
  path: Path;
  label: string;
  required: boolean;
}

const isItem = (path: Path) => typeof path.at(-1) === "number";

/** A field's description and problems. It leaves those at or within `others` to the controls there. */
export function useNotes({ shape, path, required }: Props, hint = shape.description, others: Path[] = []) {
  const id = useId();
  const pointer = pointerOf(path);
  const said = use(EditingContext)
    .problems.filter(({ field }) => isWithin(field, pointer) && !others.some((at) => isWithin(field, pointerOf(at))))
    .map(({ field, message }) =>
      field === pointer ? capitalised(message) : `${field.slice(pointer.length + 1)} ${message}`,
    );
  const notes = (said.length > 0 || hint) && (
    <div id={`${id}-notes`} className="space-y-0.5 text-xs wrap-anywhere">
      {said.length > 0 && <p className="font-medium text-bad">{[...new Set(said)].join("; ")}.</p>}
      {hint && <p className="whitespace-pre-line text-muted">{hint}</p>}
    </div>
  );
  const control = {
    id,
    "aria-describedby": notes ? `${id}-notes` : undefined,
    "aria-invalid": said.length > 0 || undefined,
    "aria-required": required || undefined,
    // The server judges the rest, but a list has no way to hold an empty place.
    required: isItem(path),
  };
  return { control, notes };
}

type Notes = ReturnType<typeof useNotes>;

export function Labelled({ field, about, children }: { field: Props; about: Notes; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1.5 [&_[aria-invalid]]:border-bad">
      <div className={clsx("flex items-baseline justify-between gap-3", isItem(field.path) && "sr-only")}>
        <label htmlFor={about.control.id} className="min-w-0 font-medium wrap-anywhere">
          {field.label}
        </label>
        {field.required && (
          <span aria-hidden className="shrink-0 text-xs text-muted">
            Required
          </span>
        )}
      </div>
      {children}
      {about.notes}
    </div>
  );
}

export function Fieldset({ field, about, children }: { field: Props; about: Notes; children: ReactNode }) {
  return (
    <fieldset aria-describedby={about.control["aria-describedby"]} className="min-w-0 space-y-2">
      <legend className={isItem(field.path) ? "sr-only" : "mb-1 font-medium wrap-anywhere"}>{field.label}</legend>
      {about.notes}
      {children}
    </fieldset>
  );
}
