import { isRecord, textOf } from "@/api/client";
import { capitalised, words } from "@/ui/format";

export interface Option {
  value: unknown;
  label: string;
}

export interface Member {
  name: string;
  label: string;
  required: boolean;
  shape: Shape;
}

type Control =
  | { kind: "text" | "boolean" }
  | { kind: "number"; whole: boolean }
  | { kind: "secret"; wantsText: boolean }
  | { kind: "choice" | "choices"; options: Option[] }
  | { kind: "list"; item: Shape }
  | { kind: "group"; members: Member[] }
  | { kind: "json" };

/** The control that a part of a JSON Schema gets. */
export type Shape = Control & {
  title?: string;
  description?: string;
  fallback?: unknown;
  /** Whether a secret may be anywhere within. */
  confidential: boolean;
};

type Schema = Record<string, unknown>;

const DEEPEST = 6;
const COMBINATORS = ["allOf", "anyOf", "oneOf", "if", "$ref"];

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const optionOf = (value: unknown, label?: string) => ({
  value,
  label: label ?? (typeof value === "string" ? value : JSON.stringify(value)),
});

function optionsOf(schema: Schema): Option[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => optionOf(value));
  const branches = listOf(schema.oneOf ?? schema.anyOf);
  const constants = branches.filter(isRecord).filter((branch) => "const" in branch);
  if (branches.length === 0 || constants.length < branches.length) return undefined;
  return constants.map((branch) => optionOf(branch.const, textOf(branch, "title")));
}

function controlOf(schema: Schema, within: (part: unknown) => Shape): Control {
  if (schema.format === "secret-ref") return { kind: "secret", wantsText: schema.type === "string" };
  const options = optionsOf(schema);
  if (options) return { kind: "choice", options };
  const types = [schema.type ?? (schema.properties ? "object" : [])].flat().filter((type) => type !== "null");
  if (types.length !== 1 || COMBINATORS.some((keyword) => keyword in schema)) return { kind: "json" };
  switch (types[0]) {
    case "string":
      return { kind: "text" };
    case "boolean":
      return { kind: "boolean" };
    case "number":
    case "integer":
      return { kind: "number", whole: types[0] === "integer" };
    case "array": {
      const item = within(schema.items);
      if (item.kind === "choice") return { kind: "choices", options: item.options };
      return item.kind === "json" ? { kind: "json" } : { kind: "list", item };
    }
    default: {
      const members = Object.entries(isRecord(schema.properties) ? schema.properties : {}).map(([name, part]) => {
        const shape = within(part);
        const required = listOf(schema.required).includes(name);
        return { name, shape, required, label: shape.title ?? capitalised(words(name)) };
      });
      if (members.length === 0 || isRecord(schema.additionalProperties)) return { kind: "json" };
      // A schema's members reach the page in the order of their names, so what must be filled in is put first.
      return { kind: "group", members: members.toSorted((a, b) => Number(b.required) - Number(a.required)) };
    }
  }
}

/** Reads a plugin's schema. What no control fits, a schema that contains itself included, is edited as JSON. */
export function shapeOf(root: Schema): Shape {
  const hasSecrets = JSON.stringify(root).includes('"secret-ref"');
  function read(part: unknown, followed: string[], depth: number): Shape {
    const schema = isRecord(part) ? part : {};
    const reference = textOf(schema, "$ref");
    if (reference?.startsWith("#/") && !followed.includes(reference)) {
      const target = reference.slice(2).split("/").reduce(memberOf, root);
      const { $ref: _, ...own } = schema;
      if (isRecord(target)) return read({ ...target, ...own }, [...followed, reference], depth);
    }
    return {
      ...(depth < DEEPEST ? controlOf(schema, (inner) => read(inner, followed, depth + 1)) : { kind: "json" }),
      title: textOf(schema, "title"),
      description: textOf(schema, "description"),
      fallback: schema.default,
      confidential: hasSecrets && /"(secret-ref|\$ref)"/.test(JSON.stringify(schema)),
    };
  }
  return read(root, [], 0);
}

/** An object's own member, so that a setting may be called `constructor`. */
export function memberOf(value: unknown, name: string): unknown {
  return isRecord(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** Whether a schema describes anything to fill in. */
export function hasSettings(schema: Schema | null): schema is Schema {
  const describing = ["properties", "additionalProperties", "patternProperties", ...COMBINATORS];
  return describing.some((keyword) => Object.keys(schema?.[keyword] ?? {}).length > 0);
}
