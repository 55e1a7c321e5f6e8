import type { Run, TranscriptEntry } from "@/api/types";
import { ago, idOf, run, staff, transcript, typical, type World } from "@/gallery";

export const RUN_ID = idOf("shown run");

const TESTS = "FAIL  src/PlanTable.test.tsx\n  Expected: $7.50\n  Received: $90.00\n\nTests: 1 failed, 11 passed";

/** One entry of every kind. */
const EVERY_STEP = transcript(
  { kind: "notice", text: "The earlier conversation is gone, so a new one starts." },
  { kind: "thought", text: "**Planning.** The yearly price is stored whole, so the table has to divide it by twelve." },
  "I’ll show yearly prices **per month**, with the total beneath.",
  { name: "Read", title: "Read src/PlanTable.tsx", input: "src/PlanTable.tsx" },
  { name: "Bash", title: "npm test", input: "npm test", output: TESTS, state: "failed" },
  { name: "Edit", title: "Edit src/PlanTable.tsx", input: "src/PlanTable.tsx" },
  { kind: "output", text: "Tests: 12 passed" },
  "All twelve tests pass now.",
);

export const ON_SUBSCRIPTION: Partial<Run> = {
  contextSnapshot: { wakeReason: "issue_commented", aiConnection: { method: "subscription", name: "Claude Max" } },
};

/** Grace's run on ACME-2. */
export function shownRun(given: Partial<Run> = {}): Run {
  const issueId = idOf("ACME-2");
  const aiConnection = { method: "api_key", name: "Anthropic key", connectionId: typical.accounts[0]?.id };
  return run({
    id: RUN_ID,
    agentId: staff.grace.id,
    issueId,
    createdAt: ago({ minutes: 3 }),
    contextSnapshot: { wakeReason: "issue_assigned", issueId, aiConnection },
    ...given,
  });
}

export function withRun(given: Partial<Run> = {}, steps: TranscriptEntry[] = EVERY_STEP): World {
  return { ...typical, runs: [shownRun(given)], transcripts: { [RUN_ID]: steps } };
}
