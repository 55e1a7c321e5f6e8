import type { Run } from "@/api/types";
import { ago, expect, type Meta, type StoryObj, transcript } from "@/gallery";
import { RUN_ID, withRun } from "./runs.fixtures";

const folder = "/home/ada/acme";

const PRICE = `@@ -11,4 +11,5 @@
 export function priceOf(plan: Plan) {
-  return plan.yearly;
+  const months = 12;
+  return plan.yearly / months;
 }
 
@@ -40 +41 @@
-export const UNIT = "a year";
+export const UNIT = "a month";
`;

const edit = {
  name: "Edit",
  title: `${folder}/src/price.ts`,
  diffs: [{ path: `${folder}/src/price.ts`, patch: PRICE }],
};

const world = (run: Partial<Run>, ...lines: Parameters<typeof transcript>) =>
  withRun({ folder, ...run }, transcript(...lines));

const opening =
  (names: RegExp[], shown: string): StoryObj["play"] =>
  async ({ canvas, userEvent }) => {
    for (const name of names) await userEvent.click(await canvas.findByRole("button", { name }));
    expect(await canvas.findByRole("figure", { name: shown })).toBeVisible();
  };

export default {
  title: "Runs/Tool calls",
  parameters: { address: `/ACME/agents/grace/runs/${RUN_ID}` },
} satisfies Meta;

export const Live: StoryObj = {
  parameters: {
    world: world(
      { status: "running" },
      { name: "get_task_context", label: "Read the task", title: "", output: "{}", durationMs: 12 },
      { name: "create_task", label: "Create task", title: "Update the pricing screenshots", durationMs: 140 },
      { name: "Shell", title: "npm ci", durationMs: 73_000 },
      { name: "Shell", title: "npm test", state: "running", startedAt: ago({ seconds: 8 }), output: "✓ 4 of 12" },
      { ...edit, state: "running", permission: "waiting" },
    ),
  },
  play: opening([/npm test/, /Needs permission/], "Changes to src/price.ts"),
};

export const Interrupted: StoryObj = {
  parameters: {
    world: world(
      { status: "interrupted", error: "Interrupted when the app stopped unexpectedly." },
      { ...edit, permission: "allowed", durationMs: 310 },
      { name: "Shell", title: "git add -A", durationMs: 45 },
      { name: "Shell", title: "git push --force", state: "failed", permission: "denied", durationMs: 2 },
      { name: "Read", title: `${folder}/NOTES.md`, state: "failed", output: "File does not exist.", durationMs: 3 },
      { name: "Shell", title: "npm run build", state: "failed", cutOff: true },
    ),
  },
  play: async (context) => {
    await opening([/git add/, /Denied/, /NOTES/, /Cut off/], "Output")?.(context);
    expect(context.canvas.getByText("The run ended before this finished.")).toBeVisible();
  },
};

const ROUTES = JSON.stringify(Array.from({ length: 120 }, (_, index) => ({ path: `/plans/${index}`, cached: true })));
const REPORT = `## Every plan, checked\n\n${"The **monthly** price matches the yearly one. ".repeat(500)}`;

export const LongLines: StoryObj = {
  parameters: {
    viewport: { width: 1280, height: 940 },
    world: world(
      {},
      { kind: "output", text: "Writing the list of routes" },
      { kind: "output", text: ROUTES },
      { kind: "output", text: "Wrote 120 routes" },
      { kind: "thought", text: "**Checking `price_of`** against [the plans](https://example.com)\n\nAll of them." },
      REPORT,
      "Nothing needs to change.",
    ),
  },
  play: async ({ canvas, userEvent }) => {
    expect(await canvas.findByRole("button", { name: "Every plan, checked", expanded: false })).toBeVisible();
    expect(canvas.getByRole("button", { name: "Checking price_of against the plans" })).toBeVisible();
    await userEvent.click(canvas.getByRole("button", { name: /plans\/0/, expanded: false }));
    expect(await canvas.findByRole("figure", { name: "Output" })).toHaveTextContent(ROUTES);
  },
};

const checks = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ kind: "output" as const, text: `Checked plan ${index + 1}` }));

export const LeftBehind: StoryObj = {
  parameters: { world: world({ status: "running" }, ...checks(205)) },
  play: async ({ canvas, userEvent, world, emit }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Show 5 earlier steps" }));
    world.transcripts[RUN_ID] = transcript(...checks(3000));
    emit({ type: "heartbeat.run.output", payload: { runId: RUN_ID } });
    (await canvas.findByRole("button", { name: "Skip to the latest steps" })).scrollIntoView({ block: "center" });
    expect(canvas.getByText("Checked plan 1")).toBeInTheDocument();
  },
};

export const SkippedToTheLatest: StoryObj = {
  parameters: LeftBehind.parameters,
  play: async (context) => {
    const { canvas, userEvent } = context;
    await LeftBehind.play?.(context);
    await userEvent.click(canvas.getByRole("button", { name: "Skip to the latest steps" }));
    expect(await canvas.findByText("Checked plan 3000")).toBeInTheDocument();
    expect(canvas.queryByText("Checked plan 1")).toBeNull();
  },
};

const LONG = "価格表の年額を月額に直して、合計を下に表示する".repeat(4);

export const CrowdedNarrow: StoryObj = {
  parameters: {
    viewport: "phone",
    world: world(
      { status: "running" },
      { name: "report_progress", label: "Report progress", title: LONG, durationMs: 2400 },
      {
        name: "Edit",
        title: `${folder}/docs/${LONG}.md, ${folder}/old.md`,
        state: "running",
        permission: "waiting",
        diffs: [
          {
            path: `${folder}/docs/${LONG}.md`,
            patch: `@@ -1204 +1204 @@\n-${LONG}\n+مرحبا \u202e🧷\n\\ 900 bytes left out\n`,
          },
          { path: `${folder}/old.md`, patch: "\\ Moved to /home/ada/new.md\n" },
          { path: "/home/ada/new.md", patch: "" },
        ],
      },
    ),
  },
  play: opening([/Needs permission/], "Changes to old.md"),
};
