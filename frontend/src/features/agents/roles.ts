import type { Agent, AgentChange } from "@/api/types";

export type Role = NonNullable<AgentChange["role"]>;

export const ROLE_NAMES: Record<Role, string> = {
  general: "Generalist",
  engineer: "Engineer",
  designer: "Designer",
  researcher: "Researcher",
  pm: "Product manager",
  qa: "Tester",
  devops: "Operations",
  security: "Security",
  ceo: "Chief executive",
  cto: "Head of technology",
  cmo: "Head of marketing",
  cfo: "Head of finance",
};

/** An agent's title, or else its role when that says something. */
export function jobOf({ title, role }: Pick<Agent, "title" | "role">): string | undefined {
  return title ?? (role === "general" ? undefined : ROLE_NAMES[role as Role]);
}
