import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { Pencil, Plus, Target, Trash2, UserRound } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { projectsQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { useAgent, useCompany, usePrefix } from "@/features/company/context";
import { Fact, Heading } from "@/features/projects/Heading";
import { ProjectList } from "@/features/projects/ProjectList";
import { ScopedTasks } from "@/features/projects/ScopedTasks";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { Markdown } from "@/ui/Markdown";
import { Column, Page, Section } from "@/ui/Page";
import { Empty, Loaded, Nothing } from "@/ui/states";
import { GoalDialog } from "./GoalDialog";
import { GoalTree } from "./GoalTree";
import { GOAL_STATUSES, type Goal, goalsBelow, goalsQuery } from "./goals";

export function GoalPage() {
  const { prefix, goalId } = useParams({ from: "/$prefix/shell/goals/$goalId" });
  const goals = useQuery(goalsQuery(useCompany().id));
  const goal = goals.data?.find(({ id }) => id === goalId);
  return (
    <Page
      title={goal?.title ?? "Goal"}
      parent={
        <Link to="/$prefix/goals" params={{ prefix }} activeOptions={{ exact: true }}>
          Goals
        </Link>
      }
      actions={goal && <GoalActions goal={goal} />}
    >
      <Column>
        <Loaded query={goals} what="this goal">
          {(all) =>
            goal ? (
              <GoalView goal={goal} all={all} />
            ) : (
              <Empty icon={Target} title="No such goal">
                It may have been deleted.
              </Empty>
            )
          }
        </Loaded>
      </Column>
    </Page>
  );
}

function GoalActions({ goal }: { goal: Goal }) {
  const [doing, setDoing] = useState<"edit" | "delete">();
  const close = () => setDoing(undefined);
  const navigate = useNavigate();
  const params = usePrefix();
  const remove = useAction(
    async () => {
      await reply(api.DELETE("/api/goals/{id}", byId(goal.id)));
      await navigate({ to: "/$prefix/goals", params });
    },
    { inline: true },
  );
  return (
    <>
      <Button size="small" icon={Pencil} onClick={() => setDoing("edit")}>
        Edit
      </Button>
      <IconButton icon={Trash2} label="Delete this goal" onClick={() => setDoing("delete")} />
      {doing === "edit" && <GoalDialog goal={goal} onClose={close} />}
      {doing === "delete" && (
        <Confirm title="Delete this goal?" verb="Delete goal" action={remove} onClose={close}>
          Its subgoals move up a level, and its projects and tasks stay.
        </Confirm>
      )}
    </>
  );
}

function GoalView({ goal, all }: { goal: Goal; all: Goal[] }) {
  const params = usePrefix();
  const [adding, setAdding] = useState(false);
  const owner = useAgent(goal.ownerAgentId);
  const projects = useQuery(projectsQuery(useCompany().id));
  const parent = all.find(({ id }) => id === goal.parentId);
  const below = goalsBelow(all, goal.id);
  return (
    <>
      <div className="space-y-5">
        <Heading title={goal.title} status={GOAL_STATUSES[goal.status]} progress={goal}>
          {parent && (
            <Fact icon={Target}>
              Part of{" "}
              <Link to="/$prefix/goals/$goalId" params={{ ...params, goalId: parent.id }} className="link">
                <bdi>{parent.title}</bdi>
              </Link>
            </Fact>
          )}
          {owner && (
            <Fact icon={UserRound}>
              Owned by <bdi>{owner.name}</bdi>
            </Fact>
          )}
        </Heading>
        {goal.description && <Markdown text={goal.description} />}
      </div>
      <Section
        title="Subgoals"
        action={
          <Button size="small" icon={Plus} onClick={() => setAdding(true)}>
            Add a subgoal
          </Button>
        }
      >
        {below.length > 0 ? <GoalTree goals={below} /> : <Nothing>This goal is not broken down further.</Nothing>}
      </Section>
      <Section title="Projects">
        <Loaded query={projects} what="the projects">
          {(every) => {
            const serving = every.filter(({ goalIds }) => goalIds.includes(goal.id));
            if (serving.length > 0) return <ProjectList projects={serving} />;
            return <Nothing>No project serves this goal. Choose it in a project’s settings.</Nothing>;
          }}
        </Loaded>
      </Section>
      <ScopedTasks filter={{ goalId: goal.id }} empty="No open task has this as its own goal." />
      {adding && <GoalDialog parentId={goal.id} onClose={() => setAdding(false)} />}
    </>
  );
}
