import { ago, company, idOf } from "@/gallery";
import type { Goal } from "./goals";

export function goal(title: string, given: Partial<Goal> = {}): Goal {
  return {
    id: idOf(`goal ${title}`),
    companyId: company().id,
    title,
    description: null,
    level: "team",
    status: "active",
    parentId: null,
    ownerAgentId: null,
    taskCount: 0,
    doneCount: 0,
    createdAt: ago({ days: 20 }),
    updatedAt: ago({ days: 20 }),
    ...given,
  };
}

const customers = goal("Reach a thousand paying customers", { level: "company", taskCount: 15, doneCount: 8 });
export const launch = goal("Launch the new pricing", {
  parentId: customers.id,
  description: "Three plans, **live in every region** before the spring fair.",
  taskCount: 12,
  doneCount: 7,
});
export const goals = [
  customers,
  launch,
  goal("Translate the checkout", { parentId: launch.id, status: "achieved", taskCount: 4, doneCount: 4 }),
  goal("Answer every question within a day", { status: "planned" }),
];
