import type { UserEvent } from "@testing-library/user-event";
import { capitalised, words } from "@/ui/format";
import type { Step } from "../report";
import { publish, report } from "./status";

const LONGEST_NAME = 48;

let depth = 0;

async function record<T>(kind: Step["kind"], name: string, run: () => T): Promise<Awaited<T>> {
  const entry: Step = { kind, name, depth: depth++, state: "running" };
  report.steps.push(entry);
  publish();
  try {
    const result = await run();
    entry.state = "passed";
    return result;
  } catch (error) {
    entry.state = "failed";
    throw error;
  } finally {
    depth--;
    publish();
  }
}

export async function step(name: string, run: () => unknown): Promise<void> {
  await record("step", name, run);
}

function quoted(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return `“${line.length > LONGEST_NAME ? `${line.slice(0, LONGEST_NAME)}…` : line}”`;
}

function nameOf(element: HTMLElement): string {
  const label = (element as Partial<HTMLInputElement>).labels?.[0];
  return element.getAttribute("aria-label") ?? ((label ?? element).textContent || element.localName);
}

function describe(action: string, values: unknown[]): string {
  const element = values.find((value) => value instanceof HTMLElement);
  const text = values.find((value) => typeof value === "string");
  const verb = action === "keyboard" ? "Press" : capitalised(words(action));
  const objects = [text, element && nameOf(element)].flatMap((part) => (part ? [quoted(part)] : []));
  return `${verb} ${objects.join(" in ")}`.trim();
}

/** A user whose every action is listed among the steps. */
export function recorded(user: UserEvent): UserEvent {
  const actions = Object.entries(user).map(([action, perform]) => [
    action,
    action === "setup"
      ? perform
      : (...values: unknown[]) =>
          record("action", describe(action, values), () => Reflect.apply(perform, user, values)),
  ]);
  return Object.fromEntries(actions);
}
