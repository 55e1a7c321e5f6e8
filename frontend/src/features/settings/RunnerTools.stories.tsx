import { empty, expect, type Meta, type StoryObj } from "@/gallery";

export default {
  title: "Settings/Native runner tools",
  parameters: { address: "/ACME/settings", world: empty, viewport: { width: 1200, height: 1200 } },
} satisfies Meta;

const route = "GET /api/companies/{companyId}/runner-tools";
const overruled = { on: true, overruled: true };

export const OffForEveryCompany: StoryObj = {
  parameters: {
    api: { [route]: () => ({ apiTools: { on: true, overruled: false }, hiring: overruled, variable: null }) },
  },
  play: async ({ canvas }) => {
    expect(await canvas.findByRole("switch", { name: "Hire agents" })).toBeDisabled();
    expect(canvas.getByRole("switch", { name: "Use the API" })).toBeChecked();
  },
};

export const OffByAVariable: StoryObj = {
  parameters: {
    viewport: { width: 375, height: 1400 },
    api: {
      [route]: () => ({ apiTools: overruled, hiring: overruled, variable: "PAPERCLIP_RUNNER_API_TOOLS_COMPANY_IDS" }),
    },
  },
};
