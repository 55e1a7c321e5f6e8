import { useQuery } from "@tanstack/react-query";
import type { Project } from "@/api/types";
import { FolderField } from "@/features/desktop/FolderField";
import { Choices, SelectField } from "@/ui/fields";
import { useDebounced } from "@/ui/useDebounced";
import { folderQuery, inspectFolder } from "./queries";

export interface Place {
  folder: string;
  /** Null until the user has chosen, which leaves it to what the folder allows. */
  useWorktrees: boolean | null;
  /** Empty for whichever branch is checked out. */
  branch: string;
}

export function placeOf(project?: Project): Place {
  const workspace = project?.primaryWorkspace;
  return {
    folder: workspace?.cwd ?? "",
    useWorktrees: workspace ? project.useWorktrees : null,
    branch: workspace?.repoRef ?? "",
  };
}

/** The part of a request that moves a project to `place`. An unchanged folder is left out, since it may be offline. */
export async function placeChange(place: Place, project?: Project) {
  const cwd = place.folder.trim();
  if (!cwd) return { useWorktrees: false };
  const before = placeOf(project);
  const moved = cwd !== before.folder || place.branch !== before.branch;
  const repoUrl = project?.primaryWorkspace?.repoUrl ?? undefined;
  return {
    useWorktrees: place.useWorktrees ?? (await inspectFolder(cwd)).problem === null,
    workspace: moved ? { cwd, repoUrl, repoRef: place.branch } : undefined,
  };
}

interface Props {
  value: Place;
  onChange: (edits: Partial<Place>) => void;
  required?: boolean;
}

/** Where a project's tasks are done. */
export function FolderFields({ value, onChange, required }: Props) {
  const path = useDebounced(value.folder.trim());
  const { data: facts } = useQuery({ ...folderQuery(path), enabled: path !== "" });
  const ready = facts?.problem === null;
  const apart = value.useWorktrees ?? ready;
  const branches = new Set([...(facts?.branches ?? []), value.branch].filter(Boolean));
  return (
    <>
      <FolderField
        label="Folder"
        required={required}
        placeholder="The full path of a folder on this computer"
        hint={
          path
            ? (facts?.problem ?? (ready && "This folder is in a git repository."))
            : "Agents work on the project’s tasks here. Without one, each agent uses a folder of its own."
        }
        value={value.folder}
        onChange={(folder) => onChange({ folder, branch: "" })}
      />
      {path && (ready || apart) && (
        <Choices
          label="Where tasks are done"
          value={apart ? "apart" : "shared"}
          onChange={(choice) => onChange({ useWorktrees: choice === "apart" })}
          options={[
            {
              value: "apart",
              label: "Each on its own branch",
              detail: "Tasks run side by side, and your files change only when you merge.",
            },
            {
              value: "shared",
              label: "Directly in your files",
              detail: "Tasks take turns, and there is nothing to review or merge.",
            },
          ]}
        />
      )}
      {ready && apart && (
        <SelectField
          label="Start from and merge into"
          value={value.branch}
          onChange={(event) => onChange({ branch: event.target.value })}
        >
          <option value="">The checked-out branch{facts.branch && ` (now ${facts.branch})`}</option>
          {[...branches].map((branch) => (
            <option key={branch}>{branch}</option>
          ))}
        </SelectField>
      )}
    </>
  );
}
