import { api, byId, inCompany, reply } from "@/api/client";
import type { Project } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { useDraft } from "@/ui/drafts";
import { FormDialog } from "@/ui/FormDialog";
import { TextField } from "@/ui/fields";
import { FolderFields, placeChange, placeOf } from "./FolderFields";

interface Props {
  /** Absent for a new project. */
  project?: Project;
  onSaved: (projectId: string) => void;
  onClose: () => void;
}

export function ProjectDialog({ project, onSaved, onClose }: Props) {
  const company = useCompany();
  const draft = useDraft(`project:${project?.id ?? company.id}`, {
    name: project?.name ?? "",
    ...placeOf(project),
  });
  const save = useAction(
    async () => {
      const body = { name: draft.value.name.trim(), ...(await placeChange(draft.value, project)) };
      return project
        ? reply(api.PATCH("/api/projects/{id}", { ...byId(project.id), body }))
        : reply(api.POST("/api/companies/{companyId}/projects", { ...inCompany(company.id), body }));
    },
    {
      inline: true,
      onDone: ({ id }) => {
        draft.clear();
        onSaved(id);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      title={project ? "Edit project" : "New project"}
      verb={project ? "Save project" : "Create project"}
      action={save}
      onClose={onClose}
    >
      <TextField
        label="Project name"
        required
        value={draft.value.name}
        onChange={(event) => draft.change({ name: event.target.value })}
      />
      <FolderFields value={draft.value} onChange={draft.change} required={!!project?.primaryWorkspace} />
    </FormDialog>
  );
}
