import { api, inCompany, reply } from "@/api/client";
import type { Company } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "./context";

export function useCompanyStatus() {
  const { id } = useCompany();
  return useAction((status: Company["status"]) =>
    reply(api.PATCH("/api/companies/{companyId}", { ...inCompany(id), body: { status } })),
  );
}
