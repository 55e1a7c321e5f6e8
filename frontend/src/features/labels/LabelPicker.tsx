import { useQuery } from "@tanstack/react-query";
import { Plus, Tags } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { labelsQuery } from "@/api/tasks";
import { useCompany } from "@/features/company/context";
import { labelChoices } from "@/features/tasks/choices";
import { loadingNote, Picker, type PickerControls, type PickerOption } from "@/ui/Picker";
import { LONGEST_NAME, useNewLabel } from "./useNewLabel";

const LabelsDialog = lazy(async () => ({ default: (await import("./LabelsDialog")).LabelsDialog }));

export interface LabelControls extends Required<Pick<PickerControls, "open" | "onOpenChange">> {
  selfLabelled?: boolean;
}

interface Props extends LabelControls {
  has: (labelId: string) => boolean;
  onToggle: (labelId: string) => void;
  children: ReactNode;
}

/** Puts a label on or takes it off. A name that no label has can be made into one. */
export function LabelPicker({ has, onToggle, open, onOpenChange, selfLabelled, children }: Props) {
  const query = useQuery({ ...labelsQuery(useCompany().id), enabled: open });
  const labels = query.data ?? [];
  const [typed, setTyped] = useState("");
  const [managing, setManaging] = useState(false);
  const create = useNewLabel(labels, { onDone: ({ id }) => onToggle(id) });
  const wanted = typed.toLowerCase();

  const options: PickerOption[] = labelChoices(labels)
    .filter(({ label }) => label.toLowerCase().includes(wanted))
    .map((choice) => ({ ...choice, selected: has(choice.key), onSelect: () => onToggle(choice.key) }));
  const tooLong = [...typed].length > LONGEST_NAME;
  if (!typed) {
    options.push({ key: "manage", label: "Manage labels…", icon: <Tags />, onSelect: () => setManaging(true) });
  } else if (query.data && !tooLong && !labels.some(({ name }) => name.toLowerCase() === wanted)) {
    options.push({ key: "new", label: `Create “${typed}”`, icon: <Plus />, onSelect: () => create.run(typed) });
  }

  return (
    <>
      <Picker
        label="Labels"
        selfLabelled={selfLabelled}
        placeholder="Find or create a label..."
        options={options}
        note={tooLong ? `A name has at most ${LONGEST_NAME} characters.` : loadingNote(query)}
        onSearch={(text) => setTyped(text.trim())}
        open={open}
        onOpenChange={(next) => {
          onOpenChange(next);
          setTyped("");
        }}
      >
        {children}
      </Picker>
      <Suspense>{managing && <LabelsDialog onClose={() => setManaging(false)} />}</Suspense>
    </>
  );
}
