import type { Trial, TrialStep } from "@/api/types";
import { company, empty, expect, failing, loading, type Meta, type StoryObj, TEXT, type World } from "@/gallery";
import { TrialBar } from "./TrialBar";

const simulated = company({ simulated: true });

const STORY = [
  ["Set up a company", "It has one Anthropic account, and a manager on Claude Code.", ""],
  ["The manager hires two agents", "Manager hired Writer and Reviewer, and made a subtask for itself.", "ACME-1"],
  ["Hires inherit a choice of account", "Writer uses the manager's account. Neither holds a key.", ""],
  ["Work finishes on the original account", "Every run recorded the account and who is responsible.", "ACME-3"],
  ["A missing account is fixed in the task", "Reviewer went on by itself and finished.", "ACME-4"],
] as const;

/** The trial with `passed` steps behind it, and the next one in `state`. */
function at(passed: number, state: Exclude<Trial["state"], "cancelled">, detail = ""): World {
  const steps = STORY.map(([title, outcome, issueIdentifier], index): TrialStep => {
    if (index > passed) return { title, state: "pending", detail: "", issueIdentifier: "" };
    return { title, issueIdentifier, ...(index < passed ? { state: "passed", detail: outcome } : { state, detail }) };
  });
  return { ...empty, companies: [simulated], trial: { companyId: simulated.id, issuePrefix: "ACME", state, steps } };
}

const yourTurn = at(4, "needs_you", "Reviewer has no OpenAI account. Connect the sample key in the card on ACME-4.");

export default {
  title: "Trial/Guide",
  component: TrialBar,
  parameters: { layout: "fullscreen", world: { ...empty, companies: [simulated] } },
} satisfies Meta;

export const Running: StoryObj = { parameters: { world: at(3, "running", "ACME-3 is about to start.") } };

export const YourTurn: StoryObj = { parameters: { world: yourTurn } };

export const YourTurnNarrow: StoryObj = {
  parameters: { world: yourTurn, viewport: "phone" },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Step 5 of 5" }));
    expect(canvas.getAllByRole("img", { name: "Done" })).toHaveLength(4);
  },
};

export const Passed: StoryObj = { parameters: { world: at(5, "passed") } };

export const StepFailed: StoryObj = {
  parameters: { world: at(1, "failed", "The claim “It hired one agent of each provider” failed. Codex ended early.") },
};

export const StepFailedCrowded: StoryObj = {
  parameters: { world: at(1, "failed", `${TEXT.unbroken} ${TEXT.japanese} ${TEXT.emoji}`), viewport: "phone" },
};

export const NoStory: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = {
  parameters: { api: failing },
  play: ({ canvas }) => expect(canvas.getByRole("button", { name: "Try again" })).toBeVisible(),
};
