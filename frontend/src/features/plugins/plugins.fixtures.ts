import { secret } from "@/features/secrets/secrets.fixtures";
import { ago, type Fixtures, idOf, NOW, TEXT } from "@/gallery";
import type { Capability, Config, Job, JobRun, LogLine, Plugin, Preview } from "./queries";

const soon = (seconds: number) => new Date(new Date(NOW).getTime() + seconds * 1000).toISOString();

const capability = (name: string, words: string, more: Partial<Capability> = {}): Capability => ({
  name,
  words,
  works: true,
  sensitive: false,
  ...more,
});

export const capabilities = [
  capability("issues.read", "Read tasks"),
  capability("issues.create", "Create tasks and give them to agents", { sensitive: true }),
  capability("agent.tools.register", "Give agents new tools"),
  capability("agents.invoke", "Start agents, which spends money", { sensitive: true }),
  capability("ui.page.register", "Add a page of its own", { works: false }),
];

const configSchema = {
  type: "object",
  required: ["botToken", "channel"],
  properties: {
    botToken: { type: "string", format: "secret-ref", description: "From your chat service’s settings." },
    channel: { type: "string", description: "Where notices go." },
    digest: {
      type: "object",
      title: "Daily digest",
      properties: {
        enabled: {
          type: "boolean",
          title: "Send a digest",
          description: "One message with the day’s finished tasks.",
          default: true,
        },
        hour: { type: "integer", default: 17 },
      },
    },
    events: {
      type: "array",
      title: "Tell me about",
      items: { enum: ["Approvals", "Failures", "Finished tasks"] },
      default: ["Approvals"],
    },
    format: { enum: ["Short", "Detailed"], default: "Short" },
    mentions: { type: "array", title: "People to mention", items: { type: "string" } },
    routes: { type: "object", description: "A channel for each project.", additionalProperties: { type: "string" } },
  },
};

const description = {
  displayName: "Team chat",
  description: "Posts to a channel, and turns replies into comments.",
  author: "Acme",
  version: "1.4.0",
  apiVersion: 1,
  categories: ["connector"],
  runtime: "node" as const,
  capabilities,
  unsupportedCapabilities: ["ui.page.register"],
  configSchema,
  tools: [
    {
      name: "post",
      displayName: "Post a message",
      description: "Sends text to the team’s channel.",
      parametersSchema: {},
    },
  ],
  webhooks: [{ endpointKey: "replies", displayName: "Replies", description: "Give this to your chat service." }],
  drivers: [{ driverKey: "box", displayName: "Acme Box", configSchema: {}, supportsLoginPty: true }],
  pluginKey: "acme.chat",
  packageName: "acme-chat-plugin",
};

export const preview: Preview = { ...description, packageVersion: "1.4.2", installedId: null, added: [] };

const running: Plugin["worker"] = {
  status: "running",
  pid: 4242,
  startedAt: ago({ hours: 3 }),
  consecutiveCrashes: 0,
  totalCrashes: 0,
  lastCrash: null,
  lastCrashAt: null,
  nextRestartAt: null,
};
const stopped: Plugin["worker"] = { ...running, status: "stopped", pid: null, startedAt: null };

export function plugin(fields: Partial<Plugin> = {}): Plugin {
  return {
    ...description,
    id: idOf(fields.displayName ?? "chat"),
    status: "ready",
    installOrder: 1,
    manifestJson: {},
    packagePath: null,
    lastError: null,
    supportsConfigTest: true,
    worker: running,
    installedAt: ago({ days: 9 }),
    updatedAt: ago({ days: 2 }),
    ...fields,
  };
}

const CRASH = "It exited with status 1. Its last words: Error: connect ECONNREFUSED 127.0.0.1:5432";

export const restarting = plugin({
  displayName: "Warehouse export",
  worker: {
    ...stopped,
    status: "backoff",
    consecutiveCrashes: 2,
    totalCrashes: 3,
    lastCrash: CRASH,
    lastCrashAt: ago({ minutes: 1 }),
    nextRestartAt: soon(120),
  },
});
export const parked = plugin({ displayName: "Calendar", status: "error", lastError: CRASH, worker: stopped });
export const asking = plugin({
  displayName: "Issue mirror",
  description: "Keeps tasks in step with another tracker.",
  status: "upgrade_pending",
  packagePath: "/home/you/code/mirror",
  worker: stopped,
});
export const off = plugin({
  displayName: "Weekly report",
  description: "Sums up the week every Friday.",
  status: "disabled",
  configSchema: null,
  worker: stopped,
});

export const crowdedPlugins = Object.values(TEXT).map((text, index) => ({
  ...([plugin(), restarting, asking, off][index % 4] ?? parked),
  id: idOf(text),
  displayName: text.slice(0, 100),
  description: text,
}));

export const config: Config = {
  pluginId: idOf("chat"),
  companyId: idOf("company"),
  configJson: { botToken: idOf("token"), channel: "#launch", mentions: ["@design"], routes: { Website: "#web" } },
  refusal: null,
  shutOut: false,
  createdAt: ago({ days: 9 }),
  updatedAt: ago({ days: 2 }),
};

function jobRun(hours: number, fields: Partial<JobRun> = {}): JobRun {
  const startedAt = ago({ hours });
  return {
    id: idOf(`run ${hours}`),
    jobId: idOf("digest"),
    trigger: "schedule",
    status: "succeeded",
    error: null,
    durationMs: 340,
    startedAt,
    finishedAt: startedAt,
    ...fields,
  };
}

const job: Job = {
  id: idOf("digest"),
  pluginId: idOf("chat"),
  jobKey: "digest",
  displayName: "Daily digest",
  description: "Posts the day’s finished tasks.",
  schedule: "0 17 * * *",
  scheduleWords: "Every day at 17:00",
  nextRunAt: soon(7200),
  lastRunAt: ago({ hours: 1 }),
  lastRun: jobRun(1),
};

export function logLines(...lines: [LogLine["level"], string, LogLine["meta"]?][]): LogLine[] {
  return lines.map(([level, message, meta = null], index) => ({
    id: lines.length - index,
    level,
    message,
    meta,
    createdAt: ago({ minutes: index * 7 }),
  }));
}

/** What a plugin's page reads. */
export const reads = {
  "GET /api/plugins/{id}": () => plugin(),
  "GET /api/plugins/{id}/config": () => config,
  "GET /api/companies/{companyId}/secrets": () => [secret("Team chat: botToken", { id: idOf("token") })],
  "GET /api/plugins/{id}/jobs": () => [job],
  "GET /api/plugins/{id}/jobs/{jobId}/runs": () => [
    jobRun(1, { trigger: "manual" }),
    jobRun(22, { status: "failed", error: "The chat service answered with status 503.", durationMs: 12_000 }),
    jobRun(46),
  ],
  "GET /api/plugins/{id}/logs": () =>
    logLines(
      ["info", "Posted the digest", { channel: "#launch", tasks: 4 }],
      ["error", "The chat service answered <b>503</b>\n    at post (worker.js:88:11)"],
      ["warn", "A reply names no task"],
      ["stderr", "DeprecationWarning: punycode is deprecated"],
    ),
} satisfies Fixtures;
