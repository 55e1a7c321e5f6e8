import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { MOST_OPEN } from "@/api/tasks";
import type { Task } from "@/api/types";
import { usePrefix } from "@/features/company/context";
import { List } from "@/ui/Page";
import { Nothing } from "@/ui/states";
import { TaskRow } from "./TaskRow";

const FIRST_ROWS = 10;
const MORE_ROWS = 50;

/** A handful of tasks within a page, and more on request. */
export function TaskRows({ tasks, empty }: { tasks: Task[]; empty: string }) {
  const [shown, setShown] = useState(FIRST_ROWS);
  const params = usePrefix();
  const cutShort = tasks.length === MOST_OPEN;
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
            Show more ({tasks.length - shown}
            {cutShort && "+"})
          </button>
        </li>
      )}
      {cutShort && tasks.length <= shown && (
        <li>
          <Link to="/$prefix/issues" params={params} className="row text-muted">
            See the rest in Tasks
          </Link>
        </li>
      )}
    </List>
  );
}
