import type { TranscriptEntry } from "@/api/types";

/** The entries worth showing. A tool call stays where it began and shows its latest state. */
export function toSteps(entries: TranscriptEntry[]): TranscriptEntry[] {
  const steps: TranscriptEntry[] = [];
  const callsAt = new Map<string, number>();
  for (const entry of entries) {
    if (!entry.tool) {
      if (entry.kind !== "session" && entry.text?.trim()) steps.push(entry);
      continue;
    }
    const index = callsAt.get(entry.tool.id) ?? steps.length;
    callsAt.set(entry.tool.id, index);
    steps[index] = { ...entry, seq: steps[index]?.seq ?? entry.seq };
  }
  return steps;
}

/** Shortens the paths that a title or a diff starts with, or lists, to what follows the run's folder. */
export function withinFolder(paths: string, folder?: string | null): string {
  if (!folder) return paths;
  return paths
    .split(", ")
    .map((path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path))
    .join(", ");
}
