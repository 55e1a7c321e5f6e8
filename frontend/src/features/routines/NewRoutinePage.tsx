import { Link, useNavigate } from "@tanstack/react-router";
import { api, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useAgents, useCompany, usePrefix, useStaff } from "@/features/company/context";
import { Button, buttonLook } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { Choices } from "@/ui/fields";
import { Column, Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { defaultPlan, scheduleOf } from "./plan";
import { PolicyFields, TaskFields } from "./RoutineFields";
import { toBody, toForm } from "./routineForm";
import { ScheduleBuilder } from "./ScheduleBuilder";

export function NewRoutinePage() {
  return (
    <Page
      title="New routine"
      parent={
        <Link to="/$prefix/routines" params={usePrefix()}>
          Routines
        </Link>
      }
    >
      <Column>
        <h1 className="mb-6 text-xl font-semibold">New routine</h1>
        <Loaded query={useAgents()} what="the agents">
          {() => <NewRoutineForm />}
        </Loaded>
      </Column>
    </Page>
  );
}

function NewRoutineForm() {
  const company = useCompany();
  const params = usePrefix();
  const navigate = useNavigate();
  const [first, second] = useStaff();
  const draft = useDraft(`new-routine:${company.id}`, {
    ...toForm(),
    assigneeAgentId: first && !second ? first.id : "",
    start: "schedule",
    plan: defaultPlan(),
  });
  const { start, plan } = draft.value;
  const create = useAction(
    () => {
      const triggers = start === "schedule" ? [{ kind: "schedule", ...scheduleOf(plan) }] : [];
      const { description, assigneeAgentId, projectId, ...rest } = toBody(draft.value);
      const body = {
        ...rest,
        description: description ?? undefined,
        assigneeAgentId: assigneeAgentId ?? undefined,
        projectId: projectId ?? undefined,
        triggers,
      };
      return reply(api.POST("/api/companies/{companyId}/routines", { ...inCompany(company.id), body }));
    },
    {
      inline: true,
      onDone: ({ id }) => {
        draft.clear();
        void navigate({ to: "/$prefix/routines/$id", params: { ...params, id } });
      },
    },
  );
  return (
    <Form onSubmit={create.run} busy={create.busy} className="space-y-7">
      <TaskFields autoFocus form={draft.value} onChange={draft.change} />
      <div className="space-y-4">
        <Choices
          label="When it runs"
          sideBySide
          value={start}
          onChange={(next) => draft.change({ start: next })}
          options={[
            { value: "schedule", label: "On a schedule", detail: "While the app is open." },
            { value: "demand", label: "On demand", detail: "By hand, or from a webhook that you add next." },
          ]}
        />
        {start === "schedule" && <ScheduleBuilder plan={plan} onChange={(next) => draft.change({ plan: next })} />}
      </div>
      <PolicyFields form={draft.value} onChange={draft.change} />
      <FormError error={create.error} />
      <div className="flex justify-end gap-2">
        <Link to="/$prefix/routines" params={params} onClick={draft.clear} className={buttonLook()}>
          Cancel
        </Link>
        <Button type="submit" variant="primary" busy={create.busy}>
          Create routine
        </Button>
      </div>
    </Form>
  );
}
