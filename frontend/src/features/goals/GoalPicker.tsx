import { useQuery } from "@tanstack/react-query";
import { CircleSlash, Target } from "lucide-react";
import { useState } from "react";
import type { TaskDetail } from "@/api/types";
import { useCompany } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { loadingNote, Picker } from "@/ui/Picker";
import { goalsQuery } from "./goals";

interface Props {
  value: TaskDetail["goal"];
  onChange: (goalId: string | null) => void;
}

export function GoalPicker({ value, onChange }: Props) {
  const [open, setOpen] = useState(false);
  const goals = useQuery({ ...goalsQuery(useCompany().id), enabled: open });
  const options = [
    { key: "none", label: "No goal", icon: <CircleSlash />, selected: !value, onSelect: () => onChange(null) },
    ...(goals.data ?? []).map(({ id, title }) => ({
      key: id,
      label: title,
      icon: <Target />,
      selected: id === value?.id,
      onSelect: () => onChange(id),
    })),
  ];
  return (
    <Picker
      label="Goal"
      placeholder="Search goals..."
      options={options}
      note={loadingNote(goals)}
      onOpenChange={setOpen}
    >
      <Target className="text-muted" />
      <Clipped>{value?.title ?? "No goal"}</Clipped>
    </Picker>
  );
}
