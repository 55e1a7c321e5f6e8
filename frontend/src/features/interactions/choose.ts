import type { Checklist, Suggestion } from "./shapes";

export function toggled(ids: string[], id: string): string[] {
  return ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id];
}

/** A task's key and those of its parents, nearest first. */
export function lineage(tasks: Suggestion[], key: string | undefined): string[] {
  const task = tasks.find(({ clientKey }) => clientKey === key);
  return task ? [task.clientKey, ...lineage(tasks, task.parentClientKey)] : [];
}

/** Choosing a task chooses its parents, and leaving one out leaves out its parts. */
export function toggledTask(tasks: Suggestion[], keys: string[], key: string): string[] {
  if (keys.includes(key)) return keys.filter((other) => !lineage(tasks, other).includes(key));
  return [...new Set([...keys, ...lineage(tasks, key)])];
}

/** How many options a checklist takes, or nothing if any number will do. */
export function boundsOf({ options, minSelected: least, maxSelected: most = options.length }: Checklist) {
  if (least === most) return `Choose ${least}.`;
  if (most < options.length) return least > 0 ? `Choose ${least} to ${most}.` : `Choose up to ${most}.`;
  return least > 0 ? `Choose at least ${least}.` : undefined;
}
