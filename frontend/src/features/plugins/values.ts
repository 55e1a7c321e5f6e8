import { isRecord, textOf } from "@/api/client";
import { memberOf, type Shape } from "./shape";

export type Path = (string | number)[];

/** One way in which settings miss their schema. `field` is a JSON pointer. */
export interface Problem {
  field: string;
  message: string;
}

/** Text in a form that is not a setting's value yet: a pasted secret, or JSON that may be half written. */
export class Typed {
  readonly kind: "secret" | "json";
  readonly text: string;
  /** What the setting held before. */
  readonly previous: unknown;
  readonly confidential: boolean;

  constructor(kind: Typed["kind"], text: string, replaced: unknown, confidential = true) {
    this.kind = kind;
    this.text = text;
    this.previous = replaced instanceof Typed ? replaced.toJSON() : replaced;
    this.confidential = confidential;
  }

  /** Throws for JSON that cannot be read. A secret that is left blank stays as it was. */
  value(): unknown {
    const text = this.text.trim();
    if (this.kind === "secret") return text || this.previous;
    return text ? JSON.parse(text) : undefined;
  }

  /** What a draft keeps, which is never text that may hold a secret. */
  toJSON(): unknown {
    try {
      return this.confidential ? this.previous : this.value();
    } catch {
      return this.previous;
    }
  }
}

export const pointerOf = (path: Path) =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const isWithin = (field: string, pointer: string) => field === pointer || field.startsWith(`${pointer}/`);

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The id in either form of a reference to a secret. */
export function secretIdOf(value: unknown): string | undefined {
  return typeof value === "string" ? value || undefined : textOf(value, "secretId");
}

/** Whether a shape's control can show a value. One that it cannot, left by another version, is edited as JSON. */
export function fits(shape: Shape, value: unknown): boolean {
  if (value instanceof Typed) return value.kind === shape.kind;
  if (value === undefined || value === null) return true;
  const isOption = (held: unknown) => "options" in shape && shape.options.some((option) => same(option.value, held));
  switch (shape.kind) {
    case "text":
      return typeof value === "string";
    case "number":
    case "boolean":
      return typeof value === shape.kind;
    case "choice":
      return isOption(value);
    case "choices":
      return Array.isArray(value) && value.every(isOption);
    case "list":
      return Array.isArray(value);
    case "group":
      return isRecord(value);
    default:
      return true;
  }
}

/** Fills in defaults, and what a required setting is while nothing is chosen. */
export function withDefaults(shape: Shape, held: unknown, required = true): unknown {
  const value = held === undefined && shape.kind !== "secret" ? shape.fallback : held;
  if (!fits(shape, value) || value === null) return value;
  if (shape.kind === "group") {
    // An optional group is not begun unasked if that would make its members necessary.
    if (value === undefined && !required && shape.members.some((member) => member.required)) return undefined;
    const filled = shape.members
      .map((member) => [member.name, withDefaults(member.shape, memberOf(value, member.name), member.required)])
      .filter(([, member]) => member !== undefined);
    if (value === undefined && !required && filled.length === 0) return undefined;
    return { ...(isRecord(value) ? value : {}), ...Object.fromEntries(filled) };
  }
  if (value !== undefined || !required) return value;
  if (shape.kind === "boolean") return false;
  return shape.kind === "list" || shape.kind === "choices" ? [] : undefined;
}

/** A copy with one place changed. Whatever else it holds is kept, known to the schema or not. */
export function setAt(whole: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === "number") {
    return Array.isArray(whole) ? whole.with(step, setAt(whole[step], rest, value)) : whole;
  }
  return { ...(isRecord(whole) ? whole : {}), [step]: setAt(memberOf(whole, step), rest, value) };
}

/** The settings to send, with the problems that the server could not be told of. */
export function toConfig(shape: Shape, form: unknown): { config: Record<string, unknown>; problems: Problem[] } {
  const problems: Problem[] = [];
  function build(part: Shape, value: unknown, path: Path, required: boolean): unknown {
    if (value instanceof Typed) {
      try {
        return value.value();
      } catch {
        problems.push({ field: pointerOf(path), message: "is not valid JSON" });
        return undefined;
      }
    }
    if (part.kind === "list" && Array.isArray(value)) {
      return value.map((item, index) => build(part.item, item, [...path, index], true));
    }
    if (part.kind !== "group" || !isRecord(value)) return value;
    const members = Object.entries(value)
      .map(([name, held]) => {
        const member = part.members.find((one) => one.name === name);
        return [name, member ? build(member.shape, held, [...path, name], member.required) : held];
      })
      .filter(([, held]) => held !== undefined);
    if (members.length === 0 && !required) return undefined;
    // A switch that was never touched shows as off, and must not be reported as missing.
    const unset = part.members.filter((member) => member.required && memberOf(value, member.name) === undefined);
    const implied = unset.filter((member) => member.shape.kind === "boolean");
    return Object.fromEntries([...members, ...implied.map(({ name, shape }) => [name, shape.fallback === true])]);
  }
  const config = build(shape, form, [], true) ?? {};
  if (isRecord(config)) return { config, problems };
  return { config: {}, problems: [{ field: "", message: "must be a JSON object" }] };
}

/** The problems in a refusal's details. */
export function problemsIn(details: unknown): Problem[] {
  const listed = memberOf(details, "fieldErrors");
  return (Array.isArray(listed) ? listed : []).map((problem) => ({
    field: textOf(problem, "field") ?? "",
    message: textOf(problem, "message") ?? "is not valid",
  }));
}
