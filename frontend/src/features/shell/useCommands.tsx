import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import {
  Building2,
  Columns3,
  FlaskConical,
  Folder,
  PackageOpen,
  Pause,
  Play,
  Shapes,
  SquarePen,
  UserPlus,
} from "lucide-react";
import type { ReactNode } from "react";
import { companiesQuery, projectsQuery } from "@/api/queries";
import { switchable } from "@/features/company/choose";
import { useCompany, usePrefix, useStaff } from "@/features/company/context";
import { useFound } from "@/features/search/useFound";
import { useNewTask } from "@/features/tasks/newTask";
import { useStartTrial } from "@/features/trial/useStartTrial";
import { Avatar } from "@/ui/marks";
import { UPKEEP, WORK } from "./destinations";
import { usePause } from "./usePause";

export interface Command {
  /** Needed where the label and the note together may not be unique. */
  key?: string;
  label: string;
  /** Says what kind of thing it is. */
  note: string;
  icon: ReactNode;
  /** Is shown in place of the label. */
  view?: ReactNode;
  run: () => void;
}

/** The actions, screens, agents and tasks that match `text`. */
export function useCommands(text: string): { commands: Command[]; searching: boolean; error: Error | null } {
  const company = useCompany();
  const params = usePrefix();
  const navigate = useNavigate();
  const newTask = useNewTask();
  const pause = usePause();
  const staff = useStaff();
  const companies = switchable(useQuery(companiesQuery).data ?? [], company);
  const projects = useQuery(projectsQuery(company.id)).data ?? [];
  const trial = useStartTrial();
  const found = useFound(text);

  const action = (label: string, icon: ReactNode, run: () => void) => ({ label, icon, run, note: "Action" });
  const fixed: Command[] = [
    action("New task", <SquarePen />, () => newTask()),
    action("Hire an agent", <UserPlus />, () => navigate({ to: "/$prefix/new-agent", params })),
    action(pause.label, pause.paused ? <Play /> : <Pause />, pause.toggle),
    ...[...WORK, ...UPKEEP].map(({ label, to, icon: Icon }) => ({
      label,
      note: "Go to",
      icon: <Icon />,
      run: () => navigate({ to, params }),
    })),
    {
      label: "Task board",
      note: "Go to",
      icon: <Columns3 />,
      run: () => navigate({ to: "/$prefix/issues", params, search: { view: "board" } }),
    },
    ...staff.map(({ name, urlKey }) => ({
      label: name,
      note: "Agent",
      icon: <Avatar name={name} />,
      run: () => navigate({ to: "/$prefix/agents/$urlKey", params: { ...params, urlKey } }),
    })),
    ...projects.map(({ id, name }) => ({
      key: id,
      label: name,
      note: "Project",
      icon: <Folder />,
      run: () => navigate({ to: "/$prefix/projects/$projectId", params: { ...params, projectId: id } }),
    })),
    ...companies
      .filter(({ id }) => id !== company.id)
      .map(({ name, issuePrefix }) => ({
        label: `Switch to ${name}`,
        note: issuePrefix,
        icon: <Avatar name={name} square />,
        run: () => navigate({ to: "/$prefix", params: { prefix: issuePrefix } }),
      })),
    action("New company", <Building2 />, () => navigate({ to: "/new-company" })),
    action("Import a company", <PackageOpen />, () => navigate({ to: "/import" })),
    action("Try it without a key", <FlaskConical />, () => trial.run()),
    action("Trial options", <FlaskConical />, () => navigate({ to: "/try-it" })),
    { label: "Fixture gallery", note: "Go to", icon: <Shapes />, run: () => location.assign("/gallery/") },
  ];

  const matching = fixed.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
  return { ...found, commands: [...matching, ...found.commands] };
}
