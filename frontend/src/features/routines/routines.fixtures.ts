import { ago, type Fixtures, idOf, staff, TEXT } from "@/gallery";
import type { Firing, Routine, Trigger } from "./queries";

const common = { companyId: idOf("company"), createdAt: ago({ days: 30 }), updatedAt: ago({ days: 2 }) };
const routineId = idOf("triage");

function trigger(name: string, fields: Partial<Trigger> = {}): Trigger {
  return {
    ...common,
    id: idOf(name),
    routineId,
    kind: "schedule",
    label: null,
    enabled: true,
    cronExpression: "0 9 * * 1-5",
    timezone: "Europe/London",
    description: "Every weekday at 09:00",
    nextRunAt: ago({ hours: -18.5 }),
    publicId: null,
    signingMode: null,
    replayWindowSec: null,
    needsSecret: false,
    lastRotatedAt: null,
    lastFiredAt: null,
    lastRefusal: null,
    ...fields,
  };
}

export function webhook(name: string, fields: Partial<Trigger> = {}): Trigger {
  const unscheduled = { cronExpression: null, timezone: null, description: null, nextRunAt: null };
  return trigger(name, {
    ...unscheduled,
    kind: "webhook",
    publicId: "q7mzk2vd4xw6hb3ty5nr7cje2a",
    signingMode: "bearer",
    ...fields,
  });
}

function firing(hours: number, fields: Partial<Firing>): Firing {
  return {
    ...common,
    id: idOf(`firing ${hours}`),
    routineId,
    routineRevisionId: idOf("revision"),
    triggerId: null,
    source: "schedule",
    status: "issue_created",
    triggeredAt: ago({ hours }),
    responsibleUserId: "local-board",
    firedByAgentId: null,
    idempotencyKey: null,
    triggerPayload: null,
    linkedIssueId: null,
    linkedIssue: null,
    coalescedIntoRunId: null,
    missed: 0,
    failureReason: null,
    completedAt: null,
    ...fields,
  };
}

function routine(title: string, fields: Partial<Routine> = {}): Routine {
  return {
    ...common,
    id: idOf(title),
    title,
    description: "Read the bug reports for {{product}}, close the duplicates, and give each of the rest a priority.",
    assigneeAgentId: staff.grace.id,
    projectId: null,
    goalId: null,
    parentIssueId: null,
    priority: "medium",
    status: "active",
    concurrencyPolicy: "coalesce_if_active",
    catchUpPolicy: "skip_missed",
    variables: [{ name: "product", type: "text", defaultValue: "the web shop", required: true }],
    triggers: [trigger(title)],
    lastRun: null,
    obstacle: null,
    pendingApprovalId: null,
    latestRevisionId: idOf("revision"),
    latestRevisionNumber: 1,
    createdByAgentId: null,
    createdByUserId: "local-board",
    responsibleUserId: "local-board",
    updatedByAgentId: null,
    updatedByUserId: "local-board",
    lastTriggeredAt: null,
    lastEnqueuedAt: null,
    ...fields,
  };
}

const linked = (number: number, status: "done" | "in_progress", title = "Triage new bug reports") => ({
  linkedIssue: { id: idOf(`task ${number}`), identifier: `ACME-${number}`, title, status },
});

export const history = [
  firing(1, { status: "coalesced", source: "webhook", ...linked(12, "in_progress") }),
  firing(5.5, linked(12, "in_progress")),
  firing(29.5, { status: "skipped", missed: 2, failureReason: "The app was closed or the computer was asleep." }),
  firing(120, { status: "completed", source: "manual", ...linked(9, "done") }),
  firing(150, { status: "failed", failureReason: "The variable product has no value and no default." }),
];

export const crowdedHistory = Array.from({ length: 20 }, (_, index) =>
  firing(
    index,
    index < 2 ? { status: "received", missed: 1 } : { missed: 1, ...linked(900 - index, "done", TEXT.long) },
  ),
);

const resting = [trigger("resting", { nextRunAt: null, description: "On the 1st of the month at 08:00" })];

const triage = routine("Triage new bug reports", {
  id: "triage",
  triggers: [trigger("mornings"), webhook("tracker", { lastFiredAt: ago({ hours: 1 }) })],
});

export const routines = [
  triage,
  routine("Check that the site is up", {
    assigneeAgentId: staff.linus.id,
    triggers: [trigger("often", { description: "Every 15 minutes", nextRunAt: ago({ minutes: -15 }) })],
  }),
  routine("Write the release notes", { assigneeAgentId: staff.maya.id, triggers: [], obstacle: "Maya is paused." }),
  routine("Report on spending", { assigneeAgentId: staff.ada.id, status: "paused", triggers: resting }),
  routine("Renew the old certificates", { status: "archived", triggers: resting }),
];

export const crowdedRoutine = routine(TEXT.long, {
  id: "triage",
  obstacle: `The project “${TEXT.japanese}” is archived.`,
  triggers: [
    trigger("long", {
      label: TEXT.unbroken,
      description: "Every 10 minutes from 09:00 to 17:50, every Monday, Wednesday and Friday in June to August",
    }),
    trigger("off", { enabled: false, nextRunAt: null }),
    webhook("refused", {
      signingMode: "github_hmac",
      lastRefusal: "X-Hub-Signature-256 is missing, or does not match the body and the webhook's secret.",
    }),
    webhook("imported", { needsSecret: true }),
  ],
});

export const crowdedRoutines = [
  crowdedRoutine,
  ...Object.values(TEXT)
    .slice(1)
    .map((title) => routine(title, { assigneeAgentId: null })),
];

export const preview: Fixtures = {
  "GET /api/schedule-preview": ({ query }) =>
    query.cronExpression === "0 9 * * 1-5"
      ? { description: "Every weekday at 09:00", nextRuns: [-18.5, -42.5, -114.5].map((hours) => ago({ hours })) }
      : { description: "Every Monday at 09:00", nextRuns: [-114.5, -282.5, -450.5].map((hours) => ago({ hours })) },
};
