import { failing, loading, type Meta, type StoryObj } from "@/gallery";
import { crowdedRoutines, routines } from "./routines.fixtures";

export default { title: "Routines/Routine list", parameters: { address: "/ACME/routines" } } satisfies Meta;

export const Typical: StoryObj = { parameters: { api: { "GET /api/companies/{companyId}/routines": () => routines } } };

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = {};

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = {
  parameters: { viewport: "phone", api: { "GET /api/companies/{companyId}/routines": () => crowdedRoutines } },
};
