import type { Agent } from "@/api/types";

type Member = Pick<Agent, "id" | "name" | "title" | "reportsTo">;

/** One visible row of the chart. */
export interface Line<T> {
  agent: T;
  manager?: T;
  /** 1 for those who report to the user. */
  level: number;
  position: number;
  siblings: number;
  /** For each level above this one, whether its connector runs on past this row. */
  rails: boolean[];
  /** How many agents are below it, at any depth. */
  team: number;
  /** Undefined when it has no reports to show. */
  expanded?: boolean;
  matches: boolean;
}

/** Ignores case and accents. */
function plain(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * The chart's rows from top to bottom. A search keeps those who match and their managers, folded or not.
 * An agent whose manager is gone reports to the user.
 */
export function linesOf<T extends Member>(agents: T[], collapsed: ReadonlySet<string>, search: string): Line<T>[] {
  const ids = new Set(agents.map(({ id }) => id));
  const reports = new Map<string | undefined, T[]>();
  for (const agent of agents) {
    const manager = agent.reportsTo && ids.has(agent.reportsTo) ? agent.reportsTo : undefined;
    reports.set(manager, [...(reports.get(manager) ?? []), agent]);
  }
  const wanted = plain(search.trim());
  const matches = (agent: T) => wanted !== "" && plain(`${agent.name} ${agent.title ?? ""}`).includes(wanted);

  const teams = new Map<string, number>();
  const kept = new Set<string>();
  function survey(agent: T): number {
    const below = reports.get(agent.id) ?? [];
    const team = below.reduce((sum, report) => sum + 1 + survey(report), 0);
    teams.set(agent.id, team);
    if (!wanted || matches(agent) || below.some(({ id }) => kept.has(id))) kept.add(agent.id);
    return team;
  }
  reports.get(undefined)?.forEach(survey);

  const shownUnder = (manager?: T) => (reports.get(manager?.id) ?? []).filter(({ id }) => kept.has(id));
  function walk(manager: T | undefined, rails: boolean[]): Line<T>[] {
    return shownUnder(manager).flatMap((agent, index, { length: siblings }) => {
      const expanded = shownUnder(agent).length > 0 ? wanted !== "" || !collapsed.has(agent.id) : undefined;
      const place = { level: rails.length + 1, position: index + 1, siblings, rails };
      const line = { agent, manager, ...place, team: teams.get(agent.id) ?? 0, expanded, matches: matches(agent) };
      return [line, ...(expanded ? walk(agent, [...rails, index + 1 < siblings]) : [])];
    });
  }
  return walk(undefined, []);
}
