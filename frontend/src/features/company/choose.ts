import type { Company } from "@/api/types";

/** Whether a company is one that the user really runs. */
export function isOwn({ simulated, status }: Company): boolean {
  return !simulated && status !== "archived";
}

/** The newest simulated company that has not been put away. */
export function lastTrial(companies: Company[]): Company | undefined {
  return companies
    .filter(({ simulated, status }) => simulated && status !== "archived")
    .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))[0];
}

/** The companies worth switching between. Trials pile up, so only the last is among them. */
export function switchable(companies: Company[], current: Company): Company[] {
  const trial = lastTrial(companies);
  return companies.filter((company) => !company.simulated || company === trial || company.id === current.id);
}
