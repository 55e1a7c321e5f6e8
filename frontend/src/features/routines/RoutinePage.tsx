import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { CircleAlert, Repeat } from "lucide-react";
import { api, byId, reply } from "@/api/client";
import { undecidedApprovalsQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { BudgetStops } from "@/features/budgets/BudgetNotice";
import { useAgent, useAgentName, useCompany, usePrefix } from "@/features/company/context";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import { Notice } from "@/ui/Notice";
import { Column, Page, Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { History } from "./History";
import { type Routine, routinesQuery } from "./queries";
import { RoutineActions } from "./RoutineActions";
import { PolicyFields, TaskFields } from "./RoutineFields";
import { toBody, toForm } from "./routineForm";
import { Standing } from "./standing";
import { Triggers } from "./Triggers";

const ROUTE = "/$prefix/shell/routines/$id";

export function RoutinePage() {
  const { prefix, id } = useParams({ from: ROUTE });
  const routines = useQuery(routinesQuery(useCompany().id));
  const routine = routines.data?.find((one) => one.id === id);
  return (
    <Page
      title={routine?.title ?? "Routine"}
      parent={
        <Link to="/$prefix/routines" params={{ prefix }} activeOptions={{ exact: true }}>
          Routines
        </Link>
      }
      actions={routine && <RoutineActions routine={routine} />}
    >
      <Column>
        <Loaded query={routines} what="this routine">
          {() =>
            routine ? (
              <Profile routine={routine} />
            ) : (
              <Empty icon={Repeat} title="No such routine">
                It may have been deleted. The tasks that it made are still there.
              </Empty>
            )
          }
        </Loaded>
      </Column>
    </Page>
  );
}

function Profile({ routine }: { routine: Routine }) {
  const { tab } = useSearch({ from: ROUTE });
  const navigate = useNavigate({ from: "/$prefix/routines/$id" });
  const assignee = useAgent(routine.assigneeAgentId);
  const overview = (
    <>
      <Triggers routine={routine} />
      {routine.description && (
        <Section title="Instructions">
          <Markdown text={routine.description} small />
        </Section>
      )}
      <History routine={routine} />
    </>
  );
  return (
    <div className="space-y-5">
      <div>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <h1 className="min-w-0 text-xl font-semibold max-sm:text-lg">
            <bdi>{routine.title}</bdi>
          </h1>
          <Standing routine={routine} />
        </div>
        <Byline routine={routine} />
      </div>
      {routine.pendingApprovalId && <Request id={routine.pendingApprovalId} />}
      {routine.obstacle && routine.status === "active" && (
        <Notice tone="warn" icon={CircleAlert} title={routine.obstacle}>
          <p>The routine’s schedules are skipped for as long as that lasts.</p>
        </Notice>
      )}
      {assignee?.pauseReason === "budget" && <BudgetStops agentId={assignee.id} />}
      <Tabs
        label="About this routine"
        selected={tab}
        onSelect={(key) => navigate({ search: { tab: key }, replace: true })}
        tabs={[
          { key: "overview", label: "Overview", content: overview },
          { key: "edit", label: "Edit", content: <Editor routine={routine} /> },
        ]}
      />
    </div>
  );
}

function Byline({ routine }: { routine: Routine }) {
  const params = usePrefix();
  const agent = useAgent(routine.assigneeAgentId);
  const author = useAgentName(routine.createdByAgentId);
  return (
    <p className="mt-0.5 text-muted">
      {agent && (
        <>
          Assigned to{" "}
          <Link
            to="/$prefix/agents/$urlKey"
            params={{ ...params, urlKey: agent.urlKey }}
            className="rounded-xs underline decoration-line-strong underline-offset-3 hover:text-ink"
          >
            <bdi>{agent.name}</bdi>
          </Link>
          {" · "}
        </>
      )}
      Set up by <bdi>{routine.createdByAgentId ? author : "you"}</bdi>
    </p>
  );
}

function Request({ id }: { id: string }) {
  const approval = useQuery(undecidedApprovalsQuery(useCompany().id)).data?.find((one) => one.id === id);
  return approval && <ApprovalCard approval={approval} />;
}

function Editor({ routine }: { routine: Routine }) {
  const draft = useDraft(`routine:${routine.id}`, toForm(routine));
  const save = useAction(
    () => reply(api.PATCH("/api/routines/{id}", { ...byId(routine.id), body: toBody(draft.value, routine) })),
    { inline: true, onDone: draft.clear },
  );
  return (
    <Form onSubmit={save.run} busy={save.busy} className="space-y-6">
      <TaskFields form={draft.value} onChange={draft.change} />
      <PolicyFields form={draft.value} onChange={draft.change} />
      <SaveBar draft={draft} save={save} />
    </Form>
  );
}
