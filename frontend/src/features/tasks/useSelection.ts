import { useRef, useState } from "react";
import type { Task } from "@/api/types";
import { useToast } from "@/ui/Toasts";
import { readGroup, type Source } from "./groups";
import type { Spot, Stretch } from "./lines";

/** The API's limit for one change. */
const MOST_SELECTED = 500;
const AT_THE_LIMIT = `Up to ${MOST_SELECTED} tasks can be changed at once, so no more were selected.`;

export type Selection = ReturnType<typeof useSelection>;

/** The tasks that the next bulk change applies to. */
export function useSelection(source: Source) {
  const toast = useToast();
  const [chosen, setChosen] = useState<ReadonlyMap<string, Task>>(new Map());
  /** Where a range starts. */
  const anchor = useRef<Spot>(undefined);

  function add(tasks: Task[], more = false) {
    const joined = (to: typeof chosen) => [...new Map([...to, ...tasks.map((task) => [task.id, task] as const)])];
    if (more || joined(chosen).length > MOST_SELECTED) toast({ tone: "bad", content: AT_THE_LIMIT });
    setChosen((current) => new Map(joined(current).slice(0, MOST_SELECTED)));
  }

  /** Reads the tasks first, since a range can span pages that were never in view. */
  async function addStretches(stretches: Stretch[]) {
    const tasks: Task[] = [];
    try {
      for (const { status, offset, limit } of stretches) {
        const room = Math.min(limit, MOST_SELECTED - tasks.length);
        if (room > 0) tasks.push(...(await readGroup(source, status, { offset, limit: room })).issues);
      }
      add(tasks, stretches.reduce((sum, { limit }) => sum + limit, 0) > MOST_SELECTED);
    } catch (error) {
      toast({ tone: "bad", content: `Couldn’t select the tasks. ${error instanceof Error ? error.message : ""}` });
    }
  }

  function toggle(task: Task, spot: Spot) {
    anchor.current = spot;
    if (chosen.has(task.id)) setChosen(new Map([...chosen].filter(([id]) => id !== task.id)));
    else add([task]);
  }

  return {
    tasks: [...chosen.values()],
    has: (id: string) => chosen.has(id),
    anchor,
    add,
    addStretches,
    toggle,
    clear() {
      anchor.current = undefined;
      setChosen(new Map());
    },
  };
}
