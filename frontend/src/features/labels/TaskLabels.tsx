import { Plus } from "lucide-react";
import type { Task } from "@/api/types";
import { LabelChips } from "./LabelChips";
import { type LabelControls, LabelPicker } from "./LabelPicker";

interface Props extends LabelControls {
  task: Task;
  onChange: (labelIds: string[]) => void;
}

export function TaskLabels({ task: { labels, labelIds }, onChange, ...controls }: Props) {
  const has = (id: string) => labelIds.includes(id);
  return (
    <LabelPicker
      has={has}
      onToggle={(id) => onChange(has(id) ? labelIds.filter((other) => other !== id) : [...labelIds, id])}
      selfLabelled={labels.length === 0}
      {...controls}
    >
      {labels.length > 0 ? (
        <LabelChips labels={labels} className="flex-wrap py-1" />
      ) : (
        <>
          <Plus className="text-muted" />{" "}
          <span className="text-muted">
            Add<span className="sr-only"> a label</span>
          </span>
        </>
      )}
    </LabelPicker>
  );
}
