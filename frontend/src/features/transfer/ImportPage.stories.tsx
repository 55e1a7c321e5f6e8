import { empty, expect, type Meta, pending, refusal, type StoryObj } from "@/gallery";
import { crowdedPreview, orchard, preview } from "./transfer.fixtures";

export default {
  title: "Set-up/Import",
  parameters: { address: "/import", world: { ...empty, companies: [] } },
} satisfies Meta;

const PREVIEW = "POST /api/companies/import/preview";

const givePath: NonNullable<StoryObj["play"]> = async ({ canvas, userEvent }) => {
  await userEvent.type(canvas.getByLabelText("Or the path of a folder"), "~/orchard{Enter}");
};

const review: NonNullable<StoryObj["play"]> = async (context) => {
  await givePath(context);
  expect(await context.canvas.findByRole("button", { name: "Import company" })).toBeVisible();
};

export const Choose: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: { [PREVIEW]: pending } }, play: givePath };

export const Refused: StoryObj = {
  parameters: { viewport: "phone", api: { [PREVIEW]: refusal(422, "The link notes.md leads out of the package.") } },
  play: async (context) => {
    await givePath(context);
    expect(await context.canvas.findByRole("alert")).toHaveTextContent("leads out of the package");
  },
};

export const Review: StoryObj = {
  parameters: { viewport: { width: 1200, height: 1200 }, api: { [PREVIEW]: orchard } },
  play: review,
};

export const Empty: StoryObj = { parameters: { api: { [PREVIEW]: preview("Blank", {}) } }, play: review };

export const Crowded: StoryObj = {
  parameters: { viewport: { width: 375, height: 2400 }, api: { [PREVIEW]: crowdedPreview } },
  play: review,
};

export const Failed: StoryObj = {
  parameters: {
    api: {
      [PREVIEW]: preview("Blank", {}),
      "POST /api/companies/import": refusal(409, "The package has changed since its preview. Preview it again."),
    },
  },
  play: async (context) => {
    await review(context);
    await context.userEvent.click(context.canvas.getByRole("button", { name: "Import company" }));
    expect(await context.canvas.findByRole("alert")).toHaveTextContent("has changed");
  },
};
