import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { ListFilter } from "lucide-react";
import { latestTasks, search } from "@/api/tasks";
import type { Task } from "@/api/types";
import { useCompany, usePrefix } from "@/features/company/context";
import type { Command } from "@/features/shell/useCommands";
import { StatusIcon } from "@/features/tasks/icons";
import { useDebounced } from "@/ui/useDebounced";
import { Found, passageOf, type Snippet } from "./Found";

const MOST_RESULTS = 12;

interface Result {
  task: Pick<Task, "identifier" | "title" | "status">;
  snippets: Snippet[];
  hash?: string;
}

async function find(companyId: string, text: string): Promise<{ results: Result[]; hasMore: boolean }> {
  if (!text) return { results: (await latestTasks(companyId)).map((task) => ({ task, snippets: [] })), hasMore: false };
  const { results, hasMore } = await search(companyId, text, "all", MOST_RESULTS);
  return {
    results: results.flatMap(({ issue, snippets, href }) =>
      issue ? { task: issue, snippets, hash: href.split("#")[1] } : [],
    ),
    hasMore,
  };
}

/** Commands that open the tasks, comments and documents in which `text` is found, or else the latest tasks. */
export function useFound(text: string): { commands: Command[]; searching: boolean; error: Error | null } {
  const { id } = useCompany();
  const params = usePrefix();
  const navigate = useNavigate();
  const searched = useDebounced(text);
  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: ["tasks", id, "found", searched],
    queryFn: () => find(id, searched),
    placeholderData: keepPreviousData,
  });
  const current = searched === text && !isPlaceholderData;

  // Until the search catches up, Enter must not open a task that matched only the earlier text.
  const stillMatches = ({ task, snippets }: Result) =>
    `${task.identifier} ${task.title} ${passageOf(snippets)?.text ?? ""}`.toLowerCase().includes(text.toLowerCase());
  const commands: Command[] = (data?.results ?? [])
    .filter((result) => current || stillMatches(result))
    .map(({ task: { identifier, title, status }, snippets, hash }) => {
      const passage = passageOf(snippets);
      const found = passage?.text.slice(passage.highlights[0]?.start, passage.highlights[0]?.end);
      return {
        label: title,
        note: identifier,
        icon: <StatusIcon status={status} />,
        view: <Found title={title} snippets={snippets} />,
        run: () =>
          navigate({ to: "/$prefix/issues/$identifier", params: { ...params, identifier }, hash, state: { found } }),
      };
    });
  if (current && data?.hasMore) {
    const run = () => navigate({ to: "/$prefix/issues", params, search: { q: text } });
    commands.push({ label: "Show every task that matches", note: "Go to", icon: <ListFilter />, run });
  }
  return { commands, searching: !current || isPending, error };
}
