import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  type RouterHistory,
} from "@tanstack/react-router";
import { textOf } from "./api/client";
import { CompanyGate, CompanyHome, Home } from "./features/company/gates";
import { Crash, NotFound, Root } from "./features/shell/Root";
import { Shell } from "./features/shell/Shell";
import { readTaskView } from "./features/tasks/address";

const root = createRootRoute({ component: Root });

const company = createRoute({
  getParentRoute: () => root,
  path: "$prefix",
  component: CompanyGate,
  remountDeps: ({ params }) => params.prefix,
});

const shell = createRoute({
  getParentRoute: () => company,
  id: "shell",
  component: Shell,
});

const inShell = { getParentRoute: () => shell };

const readTab = (search: Record<string, unknown>): { tab?: string } => ({ tab: textOf(search, "tab") });

const screens = [
  createRoute({
    ...inShell,
    path: "dashboard",
    component: lazyRouteComponent(() => import("./features/dashboard/DashboardPage"), "DashboardPage"),
  }),
  createRoute({
    ...inShell,
    path: "inbox",
    validateSearch: readTab,
    component: lazyRouteComponent(() => import("./features/inbox/InboxPage"), "InboxPage"),
  }),
  createRoute({
    ...inShell,
    path: "issues",
    validateSearch: readTaskView,
    component: lazyRouteComponent(() => import("./features/tasks/TasksPage"), "TasksPage"),
  }),
  createRoute({
    ...inShell,
    path: "issues/$identifier",
    remountDeps: ({ params }) => params.identifier,
    component: lazyRouteComponent(() => import("./features/task/TaskPage"), "TaskPage"),
  }),
  createRoute({
    ...inShell,
    path: "projects",
    component: lazyRouteComponent(() => import("./features/projects/ProjectsPage"), "ProjectsPage"),
  }),
  createRoute({
    ...inShell,
    path: "projects/$projectId",
    validateSearch: readTab,
    remountDeps: ({ params }) => params.projectId,
    component: lazyRouteComponent(() => import("./features/projects/ProjectPage"), "ProjectPage"),
  }),
  createRoute({
    ...inShell,
    path: "goals",
    component: lazyRouteComponent(() => import("./features/goals/GoalsPage"), "GoalsPage"),
  }),
  createRoute({
    ...inShell,
    path: "goals/$goalId",
    remountDeps: ({ params }) => params.goalId,
    component: lazyRouteComponent(() => import("./features/goals/GoalPage"), "GoalPage"),
  }),
  createRoute({
    ...inShell,
    path: "agents",
    component: lazyRouteComponent(() => import("./features/agents/AgentsPage"), "AgentsPage"),
  }),
  createRoute({
    ...inShell,
    path: "routines",
    component: lazyRouteComponent(() => import("./features/routines/RoutinesPage"), "RoutinesPage"),
  }),
  createRoute({
    ...inShell,
    path: "new-routine",
    component: lazyRouteComponent(() => import("./features/routines/NewRoutinePage"), "NewRoutinePage"),
  }),
  createRoute({
    ...inShell,
    path: "routines/$id",
    validateSearch: readTab,
    remountDeps: ({ params }) => params.id,
    component: lazyRouteComponent(() => import("./features/routines/RoutinePage"), "RoutinePage"),
  }),
  createRoute({
    ...inShell,
    path: "org",
    component: lazyRouteComponent(() => import("./features/org/OrgPage"), "OrgPage"),
  }),
  createRoute({
    ...inShell,
    path: "new-agent",
    component: lazyRouteComponent(() => import("./features/agents/NewAgentPage"), "NewAgentPage"),
  }),
  createRoute({
    ...inShell,
    path: "agents/$urlKey",
    validateSearch: readTab,
    component: lazyRouteComponent(() => import("./features/agents/AgentPage"), "AgentPage"),
  }),
  createRoute({
    ...inShell,
    path: "agents/$urlKey/runs/$runId",
    remountDeps: ({ params }) => params.runId,
    component: lazyRouteComponent(() => import("./features/runs/RunPage"), "RunPage"),
  }),
  createRoute({
    ...inShell,
    path: "accounts",
    component: lazyRouteComponent(() => import("./features/accounts/AccountsPage"), "AccountsPage"),
  }),
  createRoute({
    ...inShell,
    path: "costs",
    validateSearch: (search): { period?: string; from?: string; to?: string } => ({
      period: textOf(search, "period"),
      from: textOf(search, "from"),
      to: textOf(search, "to"),
    }),
    component: lazyRouteComponent(() => import("./features/costs/CostsPage"), "CostsPage"),
  }),
  createRoute({
    ...inShell,
    path: "activity",
    component: lazyRouteComponent(() => import("./features/activity/ActivityPage"), "ActivityPage"),
  }),
  createRoute({
    ...inShell,
    path: "environments",
    component: lazyRouteComponent(() => import("./features/environments/EnvironmentsPage"), "EnvironmentsPage"),
  }),
  createRoute({
    ...inShell,
    path: "plugins",
    component: lazyRouteComponent(() => import("./features/plugins/PluginsPage"), "PluginsPage"),
  }),
  createRoute({
    ...inShell,
    path: "plugins/$id",
    validateSearch: readTab,
    remountDeps: ({ params }) => params.id,
    component: lazyRouteComponent(() => import("./features/plugins/PluginPage"), "PluginPage"),
  }),
  createRoute({
    ...inShell,
    path: "settings",
    validateSearch: readTab,
    component: lazyRouteComponent(() => import("./features/settings/SettingsPage"), "SettingsPage"),
  }),
] as const;

const routeTree = root.addChildren([
  createRoute({ getParentRoute: () => root, path: "/", component: Home }),
  createRoute({
    getParentRoute: () => root,
    path: "new-company",
    component: lazyRouteComponent(() => import("./features/setup/CompanyStep"), "CompanyStep"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "import",
    component: lazyRouteComponent(() => import("./features/transfer/ImportPage"), "ImportPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "try-it",
    component: lazyRouteComponent(() => import("./features/trial/TrialPreparation"), "TrialPreparation"),
  }),
  company.addChildren([
    createRoute({ getParentRoute: () => company, path: "/", component: CompanyHome }),
    createRoute({
      getParentRoute: () => company,
      path: "setup",
      component: lazyRouteComponent(() => import("./features/setup/SetupPage"), "SetupPage"),
    }),
    shell.addChildren(screens),
  ]),
]);

export function createAppRouter(history?: RouterHistory) {
  return createRouter({
    routeTree,
    history,
    defaultPreload: "intent",
    defaultErrorComponent: Crash,
    defaultNotFoundComponent: NotFound,
    notFoundMode: "root",
  });
}

declare module "@tanstack/react-router" {
  interface Register {
    router: ReturnType<typeof createAppRouter>;
  }
}
