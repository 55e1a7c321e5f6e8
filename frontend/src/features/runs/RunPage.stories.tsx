import { ago, crowded, expect, failing, idOf, loading, type Meta, type StoryObj, transcript } from "@/gallery";
import { ON_SUBSCRIPTION, RUN_ID, shownRun, withRun } from "./runs.fixtures";

export default {
  title: "Runs/Run page",
  parameters: { address: `/ACME/agents/grace/runs/${RUN_ID}`, world: withRun() },
} satisfies Meta;

export const Finished: StoryObj = {};

export const FailedRun: StoryObj<{ error: string }> = {
  args: { error: "Claude Code exited with status 1." },
  parameters: { world: ({ error }) => withRun({ status: "failed", error }) },
};

export const Stopped: StoryObj = {
  parameters: {
    world: withRun({ status: "running" }),
    api: {
      "POST /api/heartbeat-runs/{id}/cancel": ({ world }) => {
        const stopped = shownRun({ status: "cancelled", error: "You stopped this run." });
        world.runs = [stopped];
        return stopped;
      },
    },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Stop" }));
    expect(await canvas.findByRole("heading", { name: "Grace was stopped" })).toBeVisible();
  },
};

export const Subscription: StoryObj = { parameters: { world: withRun(ON_SUBSCRIPTION) } };

export const RawLog: StoryObj = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("tab", { name: "Raw log" }));
    expect(await canvas.findByRole("figure", { name: "Raw log" })).toHaveTextContent("npm test");
  },
};

export const Pruned: StoryObj = {
  parameters: { world: withRun({ logPrunedAt: ago({ days: 12 }) }, []) },
  play: ({ canvas }) => expect(canvas.getByText(/log and transcript were pruned/)).toBeVisible(),
};

export const LongTranscript: StoryObj = {
  parameters: {
    world: withRun(
      { usageJson: { inputTokens: 2_400_000, outputTokens: 91_000, costUsd: 18.3, unknownModel: true } },
      transcript(...Array.from({ length: 212 }, (_, page) => ({ name: "Read", title: `docs/page-${page + 1}.md` }))),
    ),
  },
  play: ({ canvas }) => expect(canvas.getByText("Show 12 earlier steps")).toBeVisible(),
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: withRun({ status: "queued" }, []) } };

export const Failed: StoryObj = { parameters: { api: failing } };

const CROWDED = `/ACME/agents/agent-1/runs/${idOf("live run")}`;

export const Crowded: StoryObj = { parameters: { address: CROWDED, world: crowded } };

export const CrowdedNarrow: StoryObj = { parameters: { address: CROWDED, world: crowded, viewport: "phone" } };
