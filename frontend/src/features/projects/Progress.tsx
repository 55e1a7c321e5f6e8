/** How many of a project's or a goal's tasks are done. */
export function Progress({ of: { doneCount, taskCount } }: { of: { doneCount: number; taskCount: number } }) {
  if (taskCount === 0) return <span className="shrink-0 text-xs text-muted">No tasks</span>;
  return (
    <span className="flex shrink-0 items-center gap-2 text-xs text-muted tabular-nums">
      {doneCount} of {taskCount}
      <span className="sr-only"> tasks done</span>
      <span aria-hidden className="h-1 w-12 overflow-hidden rounded-full bg-pressed max-sm:hidden">
        <span className="block h-full bg-accent" style={{ width: `${(doneCount / taskCount) * 100}%` }} />
      </span>
    </span>
  );
}
