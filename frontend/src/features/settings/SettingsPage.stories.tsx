import { DOWNLOADING, withoutPrograms } from "@/features/programs/programs.fixtures";
import { company, empty, expect, failing, loading, type Meta, refusal, type StoryObj, TEXT, typical } from "@/gallery";

const strained = withoutPrograms(
  {
    ...empty,
    companies: [
      company({ name: TEXT.arabic, description: Object.values(TEXT).join("\n"), budgetMonthlyCents: 20_000_000 }),
    ],
  },
  DOWNLOADING,
  { dataDir: `/home/さくら/${TEXT.unbroken}` },
);

export default {
  title: "Settings/Settings page",
  parameters: { address: "/ACME/settings", viewport: { width: 1200, height: 1500 } },
} satisfies Meta;

export const Typical: StoryObj = { parameters: { world: typical } };

const address = "/ACME/settings?tab=app";

export const App: StoryObj = { parameters: { address, world: typical } };

export const Loading: StoryObj = { parameters: { address, api: loading } };

export const Failed: StoryObj = { parameters: { address, api: failing } };

export const AppCrowded: StoryObj = {
  parameters: { address, world: strained, viewport: { width: 375, height: 1400 } },
};

export const Crowded: StoryObj = { parameters: { world: strained, viewport: { width: 375, height: 2000 } } };

export const SaveRefused: StoryObj = {
  parameters: {
    world: empty,
    api: {
      "PATCH /api/companies/{companyId}": refusal(
        500,
        "The change could not be saved. Check that the disk isn’t full.",
      ),
    },
  },
  play: async ({ canvas, userEvent }) => {
    const budget = canvas.getByLabelText("Monthly budget, in dollars");
    await userEvent.type(budget, "75{Enter}");
    expect(await canvas.findByRole("alert")).toHaveTextContent("could not be saved");
    expect(budget).toHaveValue(75);
  },
};

export const DeletingTheCompany: StoryObj = {
  parameters: { world: typical, viewport: { width: 1200, height: 700 } },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Delete company…" }));
    expect(await screen.findByRole("button", { name: "Delete for good" })).toBeDisabled();
    await userEvent.type(screen.getByLabelText("Type ACME to confirm"), "acme");
    expect(screen.getByRole("button", { name: "Delete for good" })).toBeEnabled();
  },
};

export const Archived: StoryObj = {
  parameters: {
    world: { ...empty, companies: [company({ status: "archived" })] },
    viewport: { width: 1200, height: 700 },
  },
};
