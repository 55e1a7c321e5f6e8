import { ago, costLine, crowded, idOf, policy, project, staff, TEXT, typical, type World } from "@/gallery";

const MODELS = ["claude-opus-4-5", "claude-sonnet-4-5", "gpt-5-codex", "claude-haiku-4-5"];

/** Forty days of work, in which the last agent is on a subscription. */
function spendIn({ agents, tasks, projects }: World, scale: number, models: string[]): World["spend"] {
  return Array.from({ length: 240 }, (_, index) => {
    const agent = agents[index % agents.length];
    const onSubscription = agent === agents.at(-1);
    const size = (((index * 37) % 23) + 1) * (1 + (index % 3)) * scale;
    return costLine({
      day: ago({ days: (index * 7) % 40 }).slice(0, 10),
      agentId: agent?.id ?? idOf("gone"),
      issueId: tasks[(index * index) % tasks.length]?.id ?? null,
      projectId: projects[index % (projects.length + 1)]?.id ?? null,
      provider: "anthropic",
      model: models[(index % 7) % models.length] ?? "",
      inputTokens: size * 4000,
      ...(onSubscription
        ? { subscriptionTokens: size * 4000, subscriptionRunCount: 1 }
        : { costUsd: size / 43, apiRunCount: 1 }),
    });
  });
}

export const ATLAS = project({ name: "Atlas" });

const own = { scopeType: "agent", scopeId: staff.ada.id, scopeName: staff.ada.name } as const;

export const ADAS_STOP = policy({ ...own, windowKind: "calendar_day_utc", amount: 500, observedAmount: 512 });

const withAtlas = { ...typical, projects: [...typical.projects, ATLAS] };

export const spending: World = {
  ...withAtlas,
  companies: typical.companies.map((each) => ({ ...each, spentMonthlyCents: 2619 })),
  spend: spendIn(withAtlas, 1, MODELS),
  budgets: [policy({ metric: "subscription_runs", windowKind: "calendar_day_utc", amount: 40, observedAmount: 6 })],
};

export const stopped: World = {
  ...spending,
  agents: typical.agents.map((each) =>
    each === staff.ada ? { ...each, status: "paused", pauseReason: "budget" } : each,
  ),
  budgets: [
    ADAS_STOP,
    policy({
      scopeType: "project",
      scopeId: ATLAS.id,
      scopeName: ATLAS.name,
      windowKind: "lifetime",
      amount: 10_000,
      observedAmount: 8620,
    }),
  ],
};

export const crowdedSpending: World = {
  ...crowded,
  spend: spendIn(crowded, 9000, Object.values(TEXT)),
  budgets: Object.values(TEXT).map((scopeName, index) =>
    policy({
      scopeType: "project",
      scopeId: idOf(scopeName),
      scopeName,
      metric: "subscription_tokens",
      hardStopEnabled: index % 2 === 0,
      amount: 2_000_000_000,
      observedAmount: 2_100_000_000 / (index + 1),
    }),
  ),
};
