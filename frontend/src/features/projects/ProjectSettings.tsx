import { useQuery } from "@tanstack/react-query";
import { api, byId, reply } from "@/api/client";
import type { Project } from "@/api/types";
import { useAction } from "@/api/useAction";
import { GoalChoices } from "@/features/goals/GoalChoices";
import { goalsQuery } from "@/features/goals/goals";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { SaveBar } from "@/ui/SaveBar";
import { FolderFields, placeChange, placeOf } from "./FolderFields";
import { AgentField, DescriptionField, NamedField } from "./fields";
import { ProjectEnding } from "./ProjectEnding";
import { PROJECT_STATUSES } from "./vocabulary";

export function ProjectSettings({ project }: { project: Project }) {
  const draft = useDraft(`project-settings:${project.id}`, {
    ...placeOf(project),
    name: project.name,
    description: project.description ?? "",
    status: project.status,
    lead: project.leadAgentId ?? "",
    targetDate: project.targetDate ?? "",
    goalIds: project.goalIds,
  });
  const { value, change } = draft;
  const goals = useQuery(goalsQuery(project.companyId)).data;
  // A draft can name a goal that has since been deleted.
  const goalIds = value.goalIds.filter((id) => !goals || goals.some((goal) => goal.id === id));
  const save = useAction(
    async () => {
      const body = {
        ...(await placeChange(value, project)),
        name: value.name,
        description: value.description.trim() || null,
        status: value.status,
        leadAgentId: value.lead || null,
        targetDate: value.targetDate || null,
        goalIds,
      };
      await reply(api.PATCH("/api/projects/{id}", { ...byId(project.id), body }));
      if (value.folder.trim() || !project.primaryWorkspace) return;
      const path = { id: project.id, workspaceId: project.primaryWorkspace.id };
      await reply(api.DELETE("/api/projects/{id}/workspaces/{workspaceId}", { params: { path } }));
    },
    { inline: true, onDone: draft.clear },
  );
  return (
    <>
      <Form onSubmit={save.run} busy={save.busy} className="space-y-4">
        <TextField
          label="Project name"
          required
          maxLength={200}
          value={value.name}
          onChange={(event) => change({ name: event.target.value })}
        />
        <DescriptionField value={value.description} onChange={(description) => change({ description })} />
        <div className="grid gap-4 sm:grid-cols-3">
          <NamedField
            label="Status"
            options={PROJECT_STATUSES}
            value={value.status}
            onChange={(status) => change({ status })}
          />
          <AgentField label="Lead" value={value.lead} onChange={(lead) => change({ lead })} />
          <TextField
            label="Target date"
            type="date"
            max="9999-12-31"
            value={value.targetDate}
            onChange={(event) => change({ targetDate: event.target.value })}
          />
        </div>
        <GoalChoices goals={goals ?? []} value={goalIds} onChange={(goalIds) => change({ goalIds })} />
        <FolderFields value={value} onChange={change} />
        <SaveBar draft={draft} save={save} />
      </Form>
      <ProjectEnding project={project} />
    </>
  );
}
