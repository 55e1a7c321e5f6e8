import type { Run } from "@/api/types";
import { crowded, expect, type Meta, type PlayContext, pending, refusal, type StoryObj } from "@/gallery";
import { RunCard } from "./RunCard";
import { ON_SUBSCRIPTION, shownRun, withRun } from "./runs.fixtures";

interface Args {
  status: Run["status"];
  error: string;
}

const STATUSES: Args["status"][] = [
  "queued",
  "running",
  "succeeded",
  "failed",
  "timed_out",
  "cancelled",
  "interrupted",
];
const TRANSCRIPT = "GET /api/heartbeat-runs/{id}/transcript/end";

export default {
  title: "Runs/Run card",
  args: { status: "running", error: "" },
  argTypes: { status: { control: "select", options: STATUSES } },
  parameters: { world: withRun(), viewport: { width: 800, height: 600 } },
  render: ({ status, error }) => <RunCard run={shownRun({ status, error })} />,
} satisfies Meta<Args>;

type Story = StoryObj<Args>;

async function unfold({ canvas, userEvent }: PlayContext<Args>) {
  await userEvent.click(canvas.getByRole("button", { expanded: false }));
  expect(await canvas.findByRole("log", { name: "Transcript" })).toBeVisible();
}

export const Working: Story = {};

export const EveryEnding: Story = {
  argTypes: { status: { control: false }, error: { control: false } },
  render: () => (
    <div className="space-y-3.5">
      {STATUSES.slice(2).map((status) => (
        <RunCard key={status} run={shownRun({ status })} />
      ))}
      <RunCard run={shownRun(ON_SUBSCRIPTION)} />
      <RunCard run={shownRun({ status: "failed", errorCode: "provider_no_credit" })} />
      <RunCard run={shownRun({ status: "failed", errorCode: "program_missing", usageJson: null })} />
      <RunCard run={shownRun({ status: "queued" })} held />
    </div>
  ),
};

export const FailedRun: Story = {
  args: { status: "failed", error: "Claude Code exited with status 1." },
  play: async (context) => {
    await unfold(context);
    await context.userEvent.click(context.canvas.getByRole("button", { name: /npm test/ }));
    expect(await context.canvas.findByRole("figure", { name: "Output" })).toHaveTextContent("1 failed");
  },
};

export const RawLog: Story = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Raw log" }));
    expect(await canvas.findByRole("figure", { name: "Raw log" })).toHaveTextContent('"kind":"thought"');
  },
};

export const Loading: Story = { parameters: { api: { [TRANSCRIPT]: pending } } };

export const Empty: Story = { parameters: { world: withRun({}, []) } };

export const Failed: Story = {
  parameters: { api: { [TRANSCRIPT]: refusal(500, "The run’s log could not be read.") } },
};

export const CrowdedNarrow: Story = {
  parameters: { world: crowded, viewport: "phone" },
  render: ({ status }, { world }) => <RunCard run={shownRun({ ...world.runs[0], status })} />,
};
