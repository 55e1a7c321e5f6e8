import type { Blank, Routine } from "./queries";

/** A routine as its form holds it. Empty means none. */
export interface RoutineForm extends Pick<Routine, "title" | "priority" | "concurrencyPolicy" | "catchUpPolicy"> {
  description: string;
  assigneeAgentId: string;
  projectId: string;
  /** The default of each blank, by its name. */
  defaults: Record<string, string>;
}

const PLACEHOLDER = /\{\{\s*([A-Za-z]\w*)\s*\}\}/g;
const BUILT_IN = ["date", "timestamp"];

export function toForm(routine?: Routine): RoutineForm {
  return {
    title: routine?.title ?? "",
    description: routine?.description ?? "",
    assigneeAgentId: routine?.assigneeAgentId ?? "",
    projectId: routine?.projectId ?? "",
    priority: routine?.priority ?? "medium",
    concurrencyPolicy: routine?.concurrencyPolicy ?? "coalesce_if_active",
    catchUpPolicy: routine?.catchUpPolicy ?? "skip_missed",
    defaults: defaultsOf(routine?.variables ?? []),
  };
}

export function defaultsOf(blanks: Blank[]): Record<string, string> {
  return Object.fromEntries(blanks.map(({ name, defaultValue }) => [name, String(defaultValue ?? "")]));
}

export function defaultOf(form: RoutineForm, name: string): string {
  return Object.hasOwn(form.defaults, name) ? (form.defaults[name] ?? "") : "";
}

/** The names written as {{name}}, apart from those that the app fills in itself. */
export function blanksIn({ title, description }: RoutineForm): string[] {
  const names = [...`${title}\n${description}`.matchAll(PLACEHOLDER)].map((match) => match[1] ?? "");
  return [...new Set(names)].filter((name) => !BUILT_IN.includes(name));
}

/** Braces that the routine already had as plain text stay text until they are given a default. */
function variablesOf(form: RoutineForm, routine?: Routine): Blank[] {
  const [now, before] = [blanksIn(form), blanksIn(toForm(routine))];
  const declared = routine?.variables ?? [];
  const kept = declared.filter(({ name }) => now.includes(name) || !before.includes(name));
  const added = now
    .filter((name) => !declared.some((blank) => blank.name === name))
    .filter((name) => !before.includes(name) || defaultOf(form, name) !== "");
  return [...kept, ...added.map((name): Blank => ({ name }))].map((blank) => {
    const text = defaultOf(form, blank.name);
    return text === String(blank.defaultValue ?? "") ? blank : { ...blank, defaultValue: text || undefined };
  });
}

export function toBody(form: RoutineForm, routine?: Routine) {
  const { priority, concurrencyPolicy, catchUpPolicy } = form;
  return {
    title: form.title.trim(),
    description: form.description.trim() || null,
    assigneeAgentId: form.assigneeAgentId || null,
    projectId: form.projectId || null,
    variables: variablesOf(form, routine),
    priority,
    concurrencyPolicy,
    catchUpPolicy,
  };
}
