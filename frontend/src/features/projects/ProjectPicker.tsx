import { useQuery } from "@tanstack/react-query";
import { Folder, FolderMinus, FolderPen, FolderPlus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { projectsQuery } from "@/api/queries";
import type { Project } from "@/api/types";
import { useCompany } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { loadingNote, Picker, type PickerControls, type PickerOption } from "@/ui/Picker";

const ProjectDialog = lazy(async () => ({ default: (await import("./ProjectDialog")).ProjectDialog }));

interface Props extends Required<Pick<PickerControls, "open" | "onOpenChange">>, Pick<PickerControls, "look"> {
  value: string | null;
  /** The chosen project's name. Given that, the list is not loaded until the picker opens. */
  name?: string;
  onChange: (projectId: string | null) => void;
}

export function ProjectPicker({ value, name, onChange, ...controls }: Props) {
  const projects = useQuery({ ...projectsQuery(useCompany().id), enabled: controls.open || (!!value && !name) });
  const [editing, setEditing] = useState<{ project?: Project }>();
  const chosen = projects.data?.find(({ id }) => id === value);
  const shown = name ?? chosen?.name;
  const asPrompt = !shown && controls.look === "chip";

  const options: PickerOption[] = [
    { key: "none", label: "No project", icon: <FolderMinus />, selected: !value, onSelect: () => onChange(null) },
    ...(projects.data ?? [])
      .filter(({ id, archivedAt }) => !archivedAt || id === value)
      .map((project) => ({
        key: project.id,
        label: project.name,
        icon: <Folder />,
        selected: project.id === value,
        onSelect: () => onChange(project.id),
      })),
    { key: "new", label: "New project…", icon: <FolderPlus />, pinned: true, onSelect: () => setEditing({}) },
  ];
  if (chosen) {
    const edit = () => setEditing({ project: chosen });
    options.push({ key: "edit", label: "Edit this project…", icon: <FolderPen />, onSelect: edit });
  }

  return (
    <>
      <Picker
        label="Project"
        selfLabelled={asPrompt}
        placeholder="Search projects..."
        options={options}
        note={loadingNote(projects)}
        {...controls}
      >
        <Folder className="text-muted" />
        <Clipped>{asPrompt ? "Project" : (shown ?? "No project")}</Clipped>
      </Picker>
      <Suspense>
        {editing && (
          <ProjectDialog project={editing.project} onSaved={onChange} onClose={() => setEditing(undefined)} />
        )}
      </Suspense>
    </>
  );
}
