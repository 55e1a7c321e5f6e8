import type { QueryClient } from "@tanstack/react-query";
import type { TopicKey } from "./api/cache";
import { resumeEventsAfter } from "./api/live";
import { agentsQuery, companiesQuery, pauseQuery, projectsQuery } from "./api/queries";
import { transcriptQuery } from "./api/runOutput";
import { labelsQuery, taskQuery, threadQuery } from "./api/tasks";
import { groupsQuery, PAGE_SIZE } from "./features/tasks/groups";

/** What internal/api/firstreads.go puts in the page: replies by their address under /api. */
interface FirstReads {
  lastEvent: number;
  replies: Record<string, unknown>;
}

/** The query that each address answers, given the one variable part of the address. */
const QUERIES: [RegExp, (part: string) => { queryKey: TopicKey }][] = [
  [/^\/companies$/, () => companiesQuery],
  [/^\/instance\/pause$/, () => pauseQuery],
  [/^\/companies\/([^/]+)\/agents\?includeTerminated=true$/, agentsQuery],
  [/^\/companies\/([^/]+)\/projects$/, projectsQuery],
  [/^\/companies\/([^/]+)\/labels$/, labelsQuery],
  [/^\/issues\/([^/]+)$/, taskQuery],
  [/^\/issues\/([^/]+)\/thread$/, threadQuery],
  [/^\/heartbeat-runs\/([^/]+)\/transcript\/end$/, transcriptQuery],
];

const TASK_LIST = new RegExp(`^/companies/([^/]+)/issue-groups\\?limit=${PAGE_SIZE}$`);

/** Fills the cache with the replies that came in the page, so that the first screen is drawn whole, at once. */
export function takeFirstReads(client: QueryClient): void {
  const element = document.getElementById("first-reads");
  if (!element) return;
  const { lastEvent, replies }: FirstReads = JSON.parse(element.textContent ?? "");
  element.remove();
  resumeEventsAfter(lastEvent);
  for (const [address, body] of Object.entries(replies)) {
    for (const [pattern, query] of QUERIES) {
      const match = pattern.exec(address);
      if (match) client.setQueryData(query(match[1] ?? "").queryKey, body);
    }
    const companyId = TASK_LIST.exec(address)?.[1];
    if (companyId) {
      const source = { companyId, criteria: {} };
      client.setQueryData(groupsQuery(source).queryKey as TopicKey, { source, groups: body });
    }
  }
}
