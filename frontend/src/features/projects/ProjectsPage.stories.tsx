import { goals, launch } from "@/features/goals/goals.fixtures";
import {
  ago,
  crowded,
  empty,
  expect,
  failing,
  loading,
  type Meta,
  project,
  type StoryObj,
  staff,
  typical,
} from "@/gallery";

const blank = project({ name: "Website" });
const website = project({
  name: "Website",
  description: "The public site and its checkout.",
  leadAgentId: staff.grace.id,
  targetDate: "2026-04-30",
  useWorktrees: true,
  goalIds: [launch.id],
  goals: [launch],
  taskCount: 12,
  doneCount: 7,
  primaryWorkspace: {
    id: "workspace",
    companyId: blank.companyId,
    projectId: blank.id,
    name: "website",
    cwd: "/home/you/projects/website",
    sourceType: "local_path",
    repoUrl: null,
    repoRef: null,
    isPrimary: true,
    createdAt: blank.createdAt,
    updatedAt: blank.updatedAt,
  },
});
const projects = [
  website,
  project({ name: "Investor update", status: "planned" }),
  project({ name: "Old shop", status: "completed", archivedAt: ago({ days: 9 }), taskCount: 30, doneCount: 30 }),
];
const ofWebsite = {
  world: { ...typical, projects },
  api: {
    "GET /api/companies/{companyId}/goals": goals,
    "GET /api/projects/{id}/unmerged": [
      { id: "task", identifier: "ACME-12", title: "Charge tax by country", branch: "paperclip/acme-12" },
    ],
  },
};

export default { title: "Projects/Projects", parameters: { address: "/ACME/projects" } } satisfies Meta;

export const Typical: StoryObj = { parameters: ofWebsite };

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: "phone" } };

export const Tasks: StoryObj = { parameters: { ...ofWebsite, address: `/ACME/projects/${website.id}` } };

const settings = { ...ofWebsite, address: `/ACME/projects/${website.id}?tab=settings` };

export const AddingATask: StoryObj = {
  parameters: Tasks.parameters,
  beforeEach: ({ world }) => localStorage.setItem(`draft:new-task:${world.companies[0]?.id}`, '{"projectId":null}'),
  play: async ({ canvas, screen, userEvent, step }) => {
    await step("A draft that was left elsewhere does not take the task out of the project", async () => {
      await userEvent.click(canvas.getByRole("button", { name: "Add a task" }));
      expect(await screen.findByRole("button", { name: `Project: ${website.name}` })).toBeVisible();
    });
  },
};

export const Settings: StoryObj = { parameters: { ...settings, viewport: { width: 1280, height: 1250 } } };

export const DeletingUnmergedWork: StoryObj = {
  parameters: settings,
  play: async ({ screen, userEvent }) => {
    await userEvent.click(await screen.findByRole("button", { name: "Delete project…" }));
    expect(await screen.findByRole("checkbox", { name: /Discard the unmerged/ })).toHaveAttribute("required", "");
  },
};
