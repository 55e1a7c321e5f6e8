import type { Activity } from "@/api/types";
import {
  account,
  activity,
  ago,
  crowded,
  empty,
  expect,
  failing,
  loading,
  type Meta,
  type StoryObj,
  staff,
  task,
  typical,
} from "@/gallery";
import { PHRASES } from "./sentence";

export default {
  title: "Company/Activity",
  parameters: { address: "/ACME/activity" },
} satisfies Meta;

export const Typical: StoryObj = {};

const policy = task({ issueNumber: 6, title: "Rewrite the refund policy" });
const key = account({ name: "Anthropic key", provider: "anthropic" });

function subjectOf(action: string) {
  if (action.startsWith("issue.")) return policy;
  if (action.startsWith("company.")) return { ...key, name: "Acme Robotics" };
  if (action.startsWith("project.")) return { ...key, name: "Website" };
  return action.includes("connection.") ? key : staff.grace;
}

function actorOf(action: string): Partial<Activity> {
  if (/needs_attention|expired|interaction_cancelled/.test(action)) return { actorType: "system" };
  const byAgent = /checked_out|released|document|interaction_created|approval.c|hire/.test(action);
  return byAgent ? { actorType: "agent", actorId: staff.ada.id } : {};
}

const CHANGES = {
  status: "in_review",
  priority: "high",
  assigneeAgentId: staff.grace.id,
  description: "",
  projectId: null,
  parentId: null,
  blockedByIssueIds: [],
};

const everyAction = [
  ...Object.keys(PHRASES).map((action) =>
    activity(action, subjectOf(action), { details: { type: "hire_agent", agentId: staff.grace.id } }),
  ),
  ...Object.entries(CHANGES).map(([field, value]) =>
    activity("issue.updated", policy, { id: field, details: { [field]: value, _previous: { [field]: null } } }),
  ),
].map((row, index) => ({ ...row, ...actorOf(row.action), createdAt: ago({ minutes: index * 7 }) }));

export const EveryAction: StoryObj = {
  parameters: { world: { ...typical, activity: everyAction }, viewport: { width: 1280, height: 2200 } },
  play: ({ canvas }) => expect(canvas.getByRole("region", { name: "Today" })).not.toHaveTextContent(/[%_]|recorded/),
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowded } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: "phone" } };
