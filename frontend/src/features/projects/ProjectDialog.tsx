import { api, byId, inCompany, reply } from "@/api/client";
import type { Project } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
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
    <Dialog title={project ? "Edit project" : "New project"} onClose={onClose}>
      <Form onSubmit={save.run} busy={save.busy} className="space-y-4">
        <TextField
          label="Project name"
          required
          value={draft.value.name}
          onChange={(event) => draft.change({ name: event.target.value })}
        />
        <FolderFields value={draft.value} onChange={draft.change} required={!!project?.primaryWorkspace} />
        <FormError error={save.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.busy}>
            {project ? "Save project" : "Create project"}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
