import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Archive, CalendarDays, Folder, Plus, Target, UserRound } from "lucide-react";
import { projectsQuery } from "@/api/queries";
import type { Project } from "@/api/types";
import { BudgetPanel } from "@/features/budgets/BudgetPanel";
import { useAgent, useCompany, usePrefix } from "@/features/company/context";
import { useNewTask } from "@/features/tasks/newTask";
import { Button } from "@/ui/Button";
import { Markdown } from "@/ui/Markdown";
import { Notice } from "@/ui/Notice";
import { Column, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { Fact, Heading } from "./Heading";
import { ProjectSettings } from "./ProjectSettings";
import { lastUnmergedQuery } from "./queries";
import { RestoreProject } from "./RestoreProject";
import { ScopedTasks } from "./ScopedTasks";
import { UnmergedList } from "./UnmergedList";
import { calendarDay, PROJECT_STATUSES } from "./vocabulary";

const ROUTE = "/$prefix/shell/projects/$projectId";

export function ProjectPage() {
  const { prefix, projectId } = useParams({ from: ROUTE });
  const projects = useQuery(projectsQuery(useCompany().id));
  const project = projects.data?.find(({ id }) => id === projectId);
  return (
    <Page
      title={project?.name ?? "Project"}
      parent={
        <Link to="/$prefix/projects" params={{ prefix }} activeOptions={{ exact: true }}>
          Projects
        </Link>
      }
    >
      <Column>
        <Loaded query={projects} what="this project">
          {() =>
            project ? (
              <ProjectView project={project} />
            ) : (
              <Empty icon={Folder} title="No such project">
                It may have been deleted.
              </Empty>
            )
          }
        </Loaded>
      </Column>
    </Page>
  );
}

function ProjectView({ project }: { project: Project }) {
  const { tab } = useSearch({ from: ROUTE });
  const navigate = useNavigate({ from: "/$prefix/projects/$projectId" });
  const params = usePrefix();
  const lead = useAgent(project.leadAgentId);
  return (
    <div className="space-y-5">
      <Heading title={project.name} status={PROJECT_STATUSES[project.status]} progress={project}>
        {project.primaryWorkspace && <Fact icon={Folder}>{project.primaryWorkspace.cwd}</Fact>}
        {lead && (
          <Fact icon={UserRound}>
            Led by <bdi>{lead.name}</bdi>
          </Fact>
        )}
        {project.targetDate && <Fact icon={CalendarDays}>Due {calendarDay(project.targetDate)}</Fact>}
        {project.goals.map(({ id, title }) => (
          <Fact key={id} icon={Target}>
            <Link to="/$prefix/goals/$goalId" params={{ ...params, goalId: id }} className="link">
              {title}
            </Link>
          </Fact>
        ))}
      </Heading>
      {project.description && <Markdown text={project.description} />}
      {project.archivedAt && (
        <Notice tone="calm" icon={Archive} title="This project is archived, and no agent works on its tasks.">
          <RestoreProject projectId={project.id} className="mt-1.5" />
        </Notice>
      )}
      <Tabs
        label="Project"
        selected={tab}
        onSelect={(key) => navigate({ search: { tab: key }, replace: true })}
        tabs={[
          { key: "tasks", label: "Tasks", content: <ProjectTasks project={project} /> },
          { key: "budget", label: "Budget", content: <BudgetPanel scopeType="project" scopeId={project.id} /> },
          { key: "settings", label: "Settings", content: <ProjectSettings project={project} /> },
        ]}
      />
    </div>
  );
}

function ProjectTasks({ project }: { project: Project }) {
  const newTask = useNewTask();
  const unmerged = useQuery(lastUnmergedQuery(project.id)).data ?? [];
  return (
    <>
      {unmerged.length > 0 && (
        <Section title="Not merged yet" description="These tasks have work on a branch of their own.">
          <UnmergedList tasks={unmerged} />
        </Section>
      )}
      <ScopedTasks
        filter={{ projectId: project.id }}
        empty="Nothing is open in this project."
        action={
          !project.archivedAt && (
            <Button size="small" icon={Plus} onClick={() => newTask({ projectId: project.id })}>
              Add a task
            </Button>
          )
        }
      />
    </>
  );
}
