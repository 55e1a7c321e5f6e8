import { approval, expect, type Meta, refusal, type StoryObj } from "@/gallery";
import { RunawayCard } from "./RunawayCard";

const message = "Agents have set each other going 25 times on one task, with no word from you and no change of status.";

export default {
  title: "Approvals/Runaway work",
  parameters: { viewport: { width: 800, height: 260 } },
  render: () => <RunawayCard approval={approval({ type: "runaway_work", payload: { message } })} />,
} satisfies Meta;

export const OnHold: StoryObj = {};

export const RefusedNarrow: StoryObj = {
  parameters: {
    viewport: { width: 375, height: 360 },
    api: { "POST /api/approvals/{id}/approve": refusal(422, "This request was already cancelled.") },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Let them go on" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("already cancelled");
  },
};
