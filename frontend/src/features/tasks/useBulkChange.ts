import { api, inCompany, reply } from "@/api/client";
import type { components } from "@/api/schema";
import type { Task } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { BLOCKED_BY_USER } from "./vocabulary";

export type BulkChange = Omit<components["schemas"]["BulkChange"], "issueIds">;

/** Changes several tasks, all or none. `onDone` gets them as they now are. */
export function useBulkChange(onDone: (tasks: Task[], change: BulkChange) => void, { inline = false } = {}) {
  const company = useCompany();
  return useAction(
    async ({ tasks, change }: { tasks: Task[]; change: BulkChange }) => {
      const body = { ...change, issueIds: tasks.map(({ id }) => id), unblockDescriptor: BLOCKED_BY_USER };
      return {
        change,
        changed: await reply(api.PATCH("/api/companies/{companyId}/issues", { ...inCompany(company.id), body })),
      };
    },
    { inline, onDone: ({ changed, change }) => onDone(changed, change) },
  );
}
