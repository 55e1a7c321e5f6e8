/** What the address of the Tasks screen can hold. Statuses and priorities are separated by commas. */
const FIELDS = ["view", "q", "status", "priority", "assignee", "project", "label"] as const;

export type TaskView = Partial<Record<(typeof FIELDS)[number], string>>;

/** The router reads `?q=404` as a number, and it is wanted as text. */
export function readTaskView(search: Record<string, unknown>): TaskView {
  return Object.fromEntries(FIELDS.map((field) => [field, String(search[field] ?? "") || undefined]));
}
