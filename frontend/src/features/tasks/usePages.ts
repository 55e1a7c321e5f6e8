import { useQueries } from "@tanstack/react-query";
import type { Task, TaskStatus } from "@/api/types";
import { useDebounced } from "@/ui/useDebounced";
import { type Group, PAGE_SIZE, pageQuery, type Source } from "./groups";
import type { Spot } from "./lines";

interface Pages {
  taskAt: (spot: Spot) => Task | undefined;
  spotOf: (taskId: string | undefined) => Spot | undefined;
  /** Present when the spot's page could not be loaded. */
  retryAt: (spot: Spot) => (() => void) | undefined;
}

const pageOf = (index: number) => Math.floor(index / PAGE_SIZE);
const nameOf = ({ status, index }: Spot) => `${status} ${pageOf(index)}`;

/**
 * Holds the pages that `near` and `cursor` fall on, and no others, so a live event reloads only what is in view.
 * The pages that a dragged scroll bar passes are not asked for.
 */
export function usePages(source: Source, groups: Group[], near: Spot[], cursor: Spot | undefined): Pages {
  const spots = [...near, ...(cursor ? [cursor] : [])].filter(({ index }) => index >= PAGE_SIZE);
  const wanted = [...new Map(spots.map((spot) => [nameOf(spot), spot]))];
  const settled = useDebounced(wanted.map(([name]) => name).join()).split(",");
  const queries = useQueries({
    queries: wanted.map(([name, { status, index }]) => ({
      ...pageQuery(source, status, pageOf(index)),
      enabled: settled.includes(name) || (!!cursor && name === nameOf(cursor)),
    })),
  });
  const loaded: { status: TaskStatus; page: number; tasks: Task[] }[] = [
    ...groups.map(({ status, issues }) => ({ status, page: 0, tasks: issues })),
    ...wanted.map(([, { status, index }], at) => ({
      status,
      page: pageOf(index),
      tasks: queries[at]?.data?.issues ?? [],
    })),
  ];
  return {
    taskAt: (spot) =>
      loaded.find(({ status, page }) => status === spot.status && page === pageOf(spot.index))?.tasks[
        spot.index % PAGE_SIZE
      ],
    spotOf(taskId) {
      for (const { status, page, tasks } of loaded) {
        const index = tasks.findIndex(({ id }) => id === taskId);
        if (index >= 0) return { status, index: page * PAGE_SIZE + index };
      }
    },
    retryAt(spot) {
      const query = queries[wanted.findIndex(([name]) => name === nameOf(spot))];
      return query?.error ? () => void query.refetch() : undefined;
    },
  };
}
