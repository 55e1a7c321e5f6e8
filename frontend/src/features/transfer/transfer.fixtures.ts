import { TEXT } from "@/gallery";
import type { Counts, Preview } from "./source";

export const NOTHING: Counts = {
  agents: 0,
  goals: 0,
  projects: 0,
  tasks: 0,
  routines: 0,
  labels: 0,
  comments: 0,
  documents: 0,
  attachments: 0,
};

export const COUNTS: Counts = {
  ...NOTHING,
  agents: 3,
  projects: 1,
  tasks: 24,
  routines: 1,
  comments: 61,
  attachments: 2,
};

type AgentPlan = Preview["plan"]["agentPlans"][number];

function agentPlan(plannedName: string, title: string, adapterType: string, reach: AgentPlan["reach"]): AgentPlan {
  return { slug: plannedName, action: "create", plannedName, reason: null, title, adapterType, reach };
}

export function preview(name: string, plan: Partial<Preview["plan"]>, leftOut: string[] = []): Preview {
  return {
    include: {},
    targetCompanyId: null,
    targetCompanyName: name,
    collisionStrategy: "rename",
    selectedAgentSlugs: [],
    plan: {
      companyAction: "create",
      agentPlans: [],
      projectPlans: [],
      issuePlans: [],
      routinePlans: [],
      counts: NOTHING,
      ...plan,
    },
    manifest: {
      schemaVersion: 7,
      company: { slug: "", name, path: "COMPANY.md" },
      agents: [],
      projects: [],
      issues: [],
      skills: [],
    },
    files: {},
    envInputs: [],
    leftOut,
    warnings: leftOut,
    errors: [],
    digest: "digest",
  };
}

const routine = { slug: "frost-watch", action: "create", reason: null, status: "active" } as const;

export const orchard = preview(
  "Hillside Orchard",
  {
    counts: COUNTS,
    agentPlans: [
      agentPlan("Wren", "Orchard manager", "claude_local", [
        { kind: "unrestricted", value: "runs any command without asking" },
      ]),
      agentPlan("Osk", "Press keeper", "process", [
        { kind: "command", value: "./log-pressing.sh --daily" },
        { kind: "folder", value: "~/orchard/press" },
        { kind: "variable", value: 'CRATE_SIZE="20 kg"' },
      ]),
      agentPlan("Tomo", "Label writer", "codex_local", [{ kind: "secret", value: "PRINT_SHOP_TOKEN" }]),
    ],
    routinePlans: [{ ...routine, plannedName: "Frost watch", schedules: ["Every day at 06:30 (Europe/Oslo)"] }],
  },
  [
    "The skill pruning is left out, as this app has none.",
    "Routine Frost watch: its webhook has a new address, and needs a new secret before it can be called.",
  ],
);

const texts = Object.values(TEXT);

export const manySentences = Array.from(
  { length: 1200 },
  (_, n) => `Task ${texts[n % texts.length]}: the setting monitor is left out.`,
);

export const crowdedPreview = preview(
  TEXT.arabic,
  {
    counts: { ...COUNTS, goals: 40, tasks: 48_000, labels: 90, comments: 310_000, documents: 1500 },
    agentPlans: [TEXT.unbroken, TEXT.arabic].map((text) =>
      agentPlan(text, text, "http", [{ kind: "address", value: TEXT.unbroken }]),
    ),
    routinePlans: [{ ...routine, plannedName: TEXT.unbroken, status: "paused", schedules: [] }],
  },
  manySentences,
);
