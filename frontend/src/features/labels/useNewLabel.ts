import { api, inCompany, reply } from "@/api/client";
import type { Label } from "@/api/tasks";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { freshColour } from "./colours";

export const LONGEST_NAME = 48;

/** Creates a label by its name, in a colour that sets it apart from `others`. */
export function useNewLabel(others: Label[], options: { onDone: (label: Label) => void; inline?: boolean }) {
  const { id } = useCompany();
  return useAction(
    (name: string) =>
      reply(
        api.POST("/api/companies/{companyId}/labels", { ...inCompany(id), body: { name, color: freshColour(others) } }),
      ),
    options,
  );
}
