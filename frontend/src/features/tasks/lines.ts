import type { TaskStatus } from "@/api/types";

/** The index of a group's heading. Its tasks count from 0. */
export const HEADING = -1;

/** A place in the list or on the board. */
export interface Spot {
  status: TaskStatus;
  index: number;
}

/** Neighbouring tasks of one status. */
export interface Stretch {
  status: TaskStatus;
  offset: number;
  limit: number;
}

export interface Lines {
  length: number;
  spotAt: (line: number) => Spot | undefined;
  /** The nearest line within the spot's group, or -1 if that group has none. */
  lineOf: (spot: Spot | undefined) => number;
  /** The tasks from one line to another, both included. */
  between: (from: number, to: number) => Stretch[];
}

/** Numbers the lines of groups from their counts alone, so that no task need be loaded to know where it is. */
export function toLines(groups: { status: TaskStatus; count: number }[], headed: boolean): Lines {
  let length = 0;
  const blocks = groups.map(({ status, count }) => {
    const start = length;
    const first = headed ? start + 1 : start;
    length = first + count;
    return { status, start, first, end: length };
  });
  return {
    length,
    spotAt(line) {
      const block = blocks.find(({ start, end }) => start <= line && line < end);
      return block && { status: block.status, index: line - block.first };
    },
    lineOf(spot) {
      const block = blocks.find(({ status, start, end }) => status === spot?.status && start < end);
      return block && spot ? Math.min(block.first + spot.index, block.end - 1) : -1;
    },
    between: (from, to) =>
      blocks.flatMap(({ status, first, end }) => {
        const start = Math.max(first, Math.min(from, to));
        const limit = Math.min(end, Math.max(from, to) + 1) - start;
        return limit > 0 ? { status, offset: start - first, limit } : [];
      }),
  };
}
