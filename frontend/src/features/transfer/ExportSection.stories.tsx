import { crowded, expect, type Meta, pending, refusal, type StoryObj } from "@/gallery";
import { ExportSection } from "./ExportSection";
import { COUNTS, manySentences, NOTHING } from "./transfer.fixtures";

export default { title: "Settings/Export", component: ExportSection } satisfies Meta<typeof ExportSection>;

const SUMMARY = "GET /api/companies/{companyId}/export/summary";
const warnings = ["Agent Tomo: the value of PRINT_SHOP_TOKEN is left out.", "Project Harvest: its folder is left out."];
const summary = { rootPath: "acme", counts: COUNTS, byteSize: 1_480_000, warnings };

const play: StoryObj["play"] = async ({ canvas, screen, userEvent }) => {
  await userEvent.click(canvas.getByRole("button", { name: "Export company…" }));
  expect(await screen.findByRole("checkbox", { name: "Tasks and routines" })).toBeChecked();
};

export const Typical: StoryObj = { parameters: { api: { [SUMMARY]: summary } }, play };

export const Loading: StoryObj = { parameters: { api: { [SUMMARY]: pending } }, play };

export const Empty: StoryObj = {
  parameters: { api: { [SUMMARY]: { ...summary, counts: NOTHING, byteSize: 120, warnings: [] } } },
  play,
};

export const Failed: StoryObj = {
  parameters: {
    api: {
      [SUMMARY]: refusal(
        413,
        "A package can hold at most 256 MB unpacked. Export the company without its attachments.",
      ),
    },
  },
  play,
};

export const Crowded: StoryObj = {
  parameters: { world: crowded, viewport: "phone", api: { [SUMMARY]: { ...summary, warnings: manySentences } } },
  play,
};
