import { useState } from "react";
import type { Task } from "@/api/types";
import { List } from "@/ui/Page";
import { Nothing } from "@/ui/states";
import { TaskRow } from "./TaskRow";

const FIRST_ROWS = 10;
const MORE_ROWS = 50;

/** A handful of tasks within a page, and more on request. */
export function TaskRows({ tasks, empty }: { tasks: Task[]; empty: string }) {
  const [shown, setShown] = useState(FIRST_ROWS);
  if (tasks.length === 0) return <Nothing>{empty}</Nothing>;
  return (
    <List>
      {tasks.slice(0, shown).map((task) => (
        <li key={task.id}>
          <TaskRow task={task} />
        </li>
      ))}
      {tasks.length > shown && (
        <li>
          <button type="button" onClick={() => setShown(shown + MORE_ROWS)} className="row w-full text-muted">
            Show more ({tasks.length - shown})
          </button>
        </li>
      )}
    </List>
  );
}
