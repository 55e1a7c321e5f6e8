import { crowded, empty, expect, failing, loading, type Meta, type StoryObj, typical } from "@/gallery";
import { dashboardOf } from "@/gallery/fixtures/attention";

export default {
  title: "Company/Overview",
  parameters: { address: "/ACME/dashboard" },
} satisfies Meta;

export const Typical: StoryObj = {};

const overview = dashboardOf(typical);

export const WaitingForPermission: StoryObj = {
  parameters: {
    api: {
      "GET /api/companies/{companyId}/dashboard": {
        ...overview,
        working: overview.working.map((run) => ({ ...run, awaitsPermission: true })),
      },
    },
    viewport: { width: 375, height: 1000 },
  },
  play: async ({ canvas }) => {
    expect(await canvas.findByText("Needs permission")).toBeVisible();
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowded, viewport: { width: 1280, height: 2000 } } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: { width: 375, height: 2400 } } };
