import type { ArgValue, Control } from "./report";

/** Args as an address holds them, in Storybook's form: `name:value;flag:!true`. */
export function formatArgs(args: Record<string, ArgValue>): string {
  const escaped = (text: string) => text.replace(/[%;]/g, encodeURIComponent);
  return Object.entries(args)
    .map(([name, value]) => `${name}:${typeof value === "boolean" ? `!${value}` : escaped(String(value))}`)
    .join(";");
}

function convert(text: string, { name, initial, options }: Control): ArgValue {
  const refuse = (expected: string) => new Error(`The arg “${name}” must be ${expected}, not “${text}”.`);
  if (options) {
    const option = options.find((candidate) => String(candidate) === text);
    if (option === undefined) throw refuse(`one of ${options.join(", ")}`);
    return option;
  }
  if (typeof initial === "boolean") {
    if (!/^!?(true|false)$/.test(text)) throw refuse("true or false");
    return text.endsWith("true");
  }
  if (typeof initial === "string") return text;
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw refuse("a number");
  return Number(text);
}

/** The texts that `formatArgs` joined, by name. */
export function splitArgs(text: string): Record<string, string> {
  const pairs = text.split(";").filter(Boolean);
  return Object.fromEntries(
    pairs.map((pair) => {
      const [name = "", ...value] = pair.split(":");
      return [name, value.join(":").replace(/%(25|3B)/g, decodeURIComponent)];
    }),
  );
}

/** Reads args from an address, giving each the type of its control. Throws for one that the story cannot take. */
export function parseArgs(text: string, controls: Control[]): Record<string, ArgValue> {
  return Object.fromEntries(
    Object.entries(splitArgs(text)).map(([name, value]) => {
      const control = controls.find((candidate) => candidate.name === name);
      if (!control) throw new Error(`This story has no control for the arg “${name}”.`);
      return [name, convert(value, control)];
    }),
  );
}
