import type { Project } from "@/api/types";
import type { BadgeTone } from "@/ui/marks";

export const PROJECT_STATUSES: Record<Project["status"], { name: string; tone: BadgeTone }> = {
  backlog: { name: "Backlog", tone: "plain" },
  planned: { name: "Planned", tone: "plain" },
  in_progress: { name: "In progress", tone: "accent" },
  completed: { name: "Completed", tone: "good" },
  cancelled: { name: "Cancelled", tone: "plain" },
};

/** A date that has no time is the same day in every zone. */
export function calendarDay(date: string): string {
  return new Date(date).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
}
