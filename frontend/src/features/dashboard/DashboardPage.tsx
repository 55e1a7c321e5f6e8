import { useQuery } from "@tanstack/react-query";
import { pendingApprovalsQuery } from "@/api/queries";
import { openTasksQuery } from "@/api/tasks";
import type { Approval, Task } from "@/api/types";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { useAgents, useCompany } from "@/features/company/context";
import { TaskRows } from "@/features/tasks/TaskRows";
import { WAITS } from "@/features/tasks/vocabulary";
import { Clipped } from "@/ui/Clipped";
import { dollars } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { Column, Figures, List, Page, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";

export function DashboardPage() {
  const { id } = useCompany();
  const tasks = useQuery(openTasksQuery(id));
  const approvals = useQuery(pendingApprovalsQuery(id));
  const both = {
    data: tasks.data && approvals.data && { tasks: tasks.data, approvals: approvals.data },
    error: tasks.error ?? approvals.error,
    refetch: () => [tasks.refetch(), approvals.refetch()],
  };
  return (
    <Page title="Overview">
      <Column>
        <Loaded query={both} what="the overview">
          {(loaded) => <Overview {...loaded} />}
        </Loaded>
      </Column>
    </Page>
  );
}

function waitsForUser({ wait, status, assigneeUserId, executionRunId }: Task): boolean {
  if (executionRunId) return false;
  return wait ? WAITS[wait.kind].needsUser : status === "in_review" || !!assigneeUserId;
}

function Overview({ tasks, approvals }: { tasks: Task[]; approvals: Approval[] }) {
  const company = useCompany();
  const working = tasks.filter(({ executionRunId }) => executionRunId);
  // A task that waits for an approval is stood for by the approval itself.
  const waiting = tasks.filter((task) => waitsForUser(task) && task.wait?.kind !== "approval");
  return (
    <>
      <Figures
        figures={{
          "Waiting for you": waiting.length + approvals.length,
          "Being worked on": working.length,
          "Open tasks": tasks.length,
          "Spent this month": dollars(company.spentMonthlyCents / 100),
        }}
      />
      <Section title="Waiting for you">
        {approvals.map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} />
        ))}
        {(waiting.length > 0 || approvals.length === 0) && <TaskRows tasks={waiting} empty="Nothing needs you." />}
      </Section>
      <Section title="Being worked on">
        <TaskRows tasks={working} empty="No agent is working on a task right now." />
      </Section>
      <Section title="Spend this month">
        <Spend />
      </Section>
    </>
  );
}

function Spend() {
  return (
    <Loaded query={useAgents()} what="the spend">
      {(agents) => {
        const spenders = agents
          .filter((agent) => agent.spentMonthlyCents > 0)
          .sort((a, b) => b.spentMonthlyCents - a.spentMonthlyCents);
        const most = spenders[0]?.spentMonthlyCents;
        if (!most) return <Nothing>No agent has spent a cent yet.</Nothing>;
        return (
          <List>
            {spenders.map(({ id, name, spentMonthlyCents }) => (
              <li key={id} className="flex h-10 items-center gap-2.5 px-3">
                <Avatar name={name} />
                <Clipped className="w-28 font-medium sm:w-48">{name}</Clipped>
                <span className="flex-1">
                  <span
                    className="block h-1.5 min-w-1.5 rounded-full bg-accent"
                    style={{ width: `${(spentMonthlyCents / most) * 100}%` }}
                  />
                </span>
                <span className="min-w-20 text-right tabular-nums">{dollars(spentMonthlyCents / 100)}</span>
              </li>
            ))}
          </List>
        );
      }}
    </Loaded>
  );
}
