import { useRef, useState } from "react";
import type { Task } from "@/api/types";
import type { Spot } from "./lines";

/** Where the keyboard is. Once it has a task, it follows that task as the order changes. */
export interface Cursor extends Spot {
  taskId?: string;
  /** The line should take the focus as soon as it is loaded. */
  arriving?: boolean;
  /** Its task should also be selected then. */
  selecting?: boolean;
}

export type CursorState = ReturnType<typeof useCursor>;

export function useCursor() {
  const [at, set] = useState<Cursor>();
  /** The task on the cursor's line, for shortcuts. */
  const task = useRef<Task>(undefined);
  return { at, set, task, moveTo: (spot: Cursor | undefined) => spot && set({ ...spot, arriving: true }) };
}
