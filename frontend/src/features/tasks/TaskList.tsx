import type { TaskStatus } from "@/api/types";
import { Chevron } from "@/ui/Fold";
import { wholeNumber } from "@/ui/format";
import { useShortcut } from "@/ui/keyboard";
import { toLines } from "./lines";
import { TaskRow } from "./TaskRow";
import { type Browsing, VirtualTasks } from "./VirtualTasks";
import { STATUS_NAMES } from "./vocabulary";

const LINE_HEIGHT = 40;

interface Props extends Browsing {
  folded: TaskStatus[];
  onFold: (folded: TaskStatus[]) => void;
}

export function TaskList({ folded, onFold, ...browsing }: Props) {
  const { groups, cursor } = browsing;
  const lines = toLines(
    groups.map(({ status, count }) => ({ status, count: folded.includes(status) ? 0 : count })),
    true,
  );
  const current = lines.lineOf(cursor.at);
  const goTo = (line: number) => cursor.moveTo(lines.spotAt(line));
  useShortcut(["j", "ArrowDown"], () => goTo(current < 0 ? 1 : current + 1));
  useShortcut(["k", "ArrowUp"], () => goTo(current - 1));
  useShortcut(["Home"], () => goTo(0));
  useShortcut(["End"], () => goTo(lines.length - 1));

  return (
    <VirtualTasks
      {...browsing}
      label="Tasks"
      lines={lines}
      lineHeight={LINE_HEIGHT}
      className="-mt-px"
      renderTask={(task, checkbox) => (
        <div className="group-data-selected/line:bg-accent-wash">
          {/* biome-ignore lint/a11y/noLabelWithoutControl: the checkbox is its control. */}
          <label className="absolute grid h-full w-9 place-items-center pl-2 md:w-10 md:pl-3.5">{checkbox}</label>
          <TaskRow task={task} className="pr-4 pl-10 md:pr-5 md:pl-11.5" />
        </div>
      )}
      renderHeading={(status) => {
        const open = !folded.includes(status);
        return (
          <button
            type="button"
            aria-expanded={open}
            onClick={() => onFold(open ? [...folded, status] : folded.filter((other) => other !== status))}
            className="row w-full border-t bg-sunken px-3.5 font-semibold text-soft md:px-5"
          >
            <span className="pr-0.5">
              <Chevron open={open} />
            </span>
            {STATUS_NAMES[status]}
            <span className="font-normal text-muted tabular-nums">
              {wholeNumber(groups.find((group) => group.status === status)?.count ?? 0)}
            </span>
          </button>
        );
      }}
    />
  );
}
