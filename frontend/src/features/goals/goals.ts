import { queryOptions } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import type { components } from "@/api/schema";
import type { BadgeTone } from "@/ui/marks";

export type Goal = components["schemas"]["Goal"];

export const goalsQuery = (companyId: string) =>
  queryOptions({
    queryKey: ["projects", companyId, "goals"],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/goals", inCompany(companyId))),
  });

export const GOAL_STATUSES: Record<Goal["status"], { name: string; tone: BadgeTone }> = {
  planned: { name: "Planned", tone: "plain" },
  active: { name: "Active", tone: "accent" },
  achieved: { name: "Achieved", tone: "good" },
  cancelled: { name: "Cancelled", tone: "plain" },
};

export const GOAL_LEVELS: Record<Goal["level"], { name: string }> = {
  company: { name: "The company" },
  team: { name: "A team" },
  agent: { name: "One agent" },
  task: { name: "One task" },
};

export interface PlacedGoal {
  goal: Goal;
  depth: number;
}

/** The goals beneath `parentId`, each followed by its own subgoals. */
export function goalsBelow(goals: Goal[], parentId: string | null, depth = 0): PlacedGoal[] {
  return goals
    .filter((goal) => goal.parentId === parentId)
    .flatMap((goal) => [{ goal, depth }, ...goalsBelow(goals, goal.id, depth + 1)]);
}
