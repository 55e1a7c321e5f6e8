import { agent, crowded, empty, failing, loading, type Meta, type StoryObj, staff, typical } from "@/gallery";

const others = [
  agent({ name: "Deploy hook", adapterType: "http", status: "error", reportsTo: staff.grace.id }),
  agent({ name: "Otto", role: "devops", status: "terminated", spentMonthlyCents: 1240 }),
];

export default { title: "Agents/Agent list", parameters: { address: "/ACME/agents" } } satisfies Meta;

export const Typical: StoryObj = { parameters: { world: { ...typical, agents: [...typical.agents, ...others] } } };

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowded } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: "phone" } };
