import type { TaskDetail } from "@/api/types";
import { ago, type Fixtures, idOf, refusal, staff, task, typical, type World } from "@/gallery";

export const RECEIPTS_ID = idOf("ACME-20");

/** The typical company with one more task, ACME-20, which Ada has, and `records` in place of its own. */
export function withReceipts(given: Partial<TaskDetail>, records: Partial<World> = {}): World {
  const receipts = task({
    issueNumber: 20,
    title: "Send receipts in the customer’s language",
    description: "Receipts are in English for everyone. Use the language that the customer chose at checkout.",
    assigneeAgentId: staff.ada.id,
    createdAt: ago({ hours: 2 }),
    ...given,
  });
  return { ...typical, tasks: [receipts, ...typical.tasks], ...records };
}

/** Keeps a change to a task, so that the page shows it. */
export const taskChanges: Fixtures = {
  "PATCH /api/issues/{id}": ({ world, params, body }) => {
    const changed = world.tasks.find(({ id }) => id === params.id);
    return changed ? { ...Object.assign(changed, body), changes: {}, comment: null } : refusal(404, "Issue not found");
  },
};
