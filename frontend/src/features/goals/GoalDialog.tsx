import { useQuery } from "@tanstack/react-query";
import { api, byId, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { AgentField, DescriptionField, NamedField } from "@/features/projects/fields";
import { useDraft } from "@/ui/drafts";
import { FormDialog } from "@/ui/FormDialog";
import { SelectField, TextField } from "@/ui/fields";
import { GOAL_LEVELS, GOAL_STATUSES, type Goal, goalsBelow, goalsQuery } from "./goals";

interface Props {
  /** Absent for a new goal. */
  goal?: Goal;
  /** What a new goal starts as part of. */
  parentId?: string;
  onClose: () => void;
}

export function GoalDialog({ goal, parentId, onClose }: Props) {
  const company = useCompany();
  const others = useQuery(goalsQuery(company.id)).data?.filter(({ id }) => id !== goal?.id) ?? [];
  const draft = useDraft(goal ? `goal:${goal.id}` : `new-goal:${parentId ?? company.id}`, {
    title: goal?.title ?? "",
    description: goal?.description ?? "",
    status: goal?.status ?? "active",
    level: goal?.level ?? (parentId ? "team" : "company"),
    parentId: goal?.parentId ?? parentId ?? "",
    ownerAgentId: goal?.ownerAgentId ?? "",
  });
  const { value, change } = draft;
  const save = useAction(
    () => {
      const body = {
        ...value,
        description: value.description.trim() || null,
        parentId: value.parentId || null,
        ownerAgentId: value.ownerAgentId || null,
      };
      return goal
        ? reply(api.PATCH("/api/goals/{id}", { ...byId(goal.id), body }))
        : reply(api.POST("/api/companies/{companyId}/goals", { ...inCompany(company.id), body }));
    },
    {
      inline: true,
      onDone: () => {
        draft.clear();
        onClose();
      },
    },
  );
  return (
    <FormDialog
      title={goal ? "Edit goal" : "New goal"}
      verb={goal ? "Save goal" : "Create goal"}
      frame="medium"
      action={save}
      onClose={onClose}
    >
      <TextField
        label="Title"
        required
        maxLength={1000}
        value={value.title}
        onChange={(event) => change({ title: event.target.value })}
      />
      <DescriptionField value={value.description} onChange={(description) => change({ description })} />
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label="Part of"
          value={value.parentId}
          onChange={(event) => change({ parentId: event.target.value })}
        >
          <option value="">No other goal</option>
          {goalsBelow(others, null).map(({ goal: { id, title }, depth }) => (
            <option key={id} value={id}>
              {"\u2003".repeat(depth) + title}
            </option>
          ))}
        </SelectField>
        <AgentField label="Owner" value={value.ownerAgentId} onChange={(ownerAgentId) => change({ ownerAgentId })} />
        <NamedField
          label="For"
          hint="Every agent reads the company’s active goals."
          options={GOAL_LEVELS}
          value={value.level}
          onChange={(level) => change({ level })}
        />
        <NamedField
          label="Status"
          options={GOAL_STATUSES}
          value={value.status}
          onChange={(status) => change({ status })}
        />
      </div>
    </FormDialog>
  );
}
