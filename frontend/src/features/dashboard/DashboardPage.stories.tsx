import { crowded, empty, failing, loading, type Meta, type StoryObj } from "@/gallery";

export default {
  title: "Company/Overview",
  parameters: { address: "/ACME/dashboard" },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowded, viewport: { width: 1280, height: 2000 } } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowded, viewport: { width: 375, height: 2400 } } };
