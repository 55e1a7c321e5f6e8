import { empty, expect, failing, loading, type Meta, managedProvider, type StoryObj } from "@/gallery";
import { crowdedSpending, spending, stopped } from "./costs.fixtures";

export default { title: "Costs/Costs", parameters: { address: "/ACME/costs", world: spending } } satisfies Meta;

export const Typical: StoryObj = {
  parameters: { viewport: { width: 1200, height: 1400 } },
  play: async ({ canvas, userEvent, step }) => {
    await step("Read the chart from the keyboard", async () => {
      const chart = canvas.getByRole("slider", { name: "Spend by day" });
      chart.focus();
      await userEvent.keyboard("{Home}{ArrowRight}");
      expect(chart.getAttribute("aria-valuetext")).toMatch(/^Mar 2: \$\d/);
    });
  },
};

export const Subscriptions: StoryObj = {
  parameters: {
    address: "/ACME/costs?period=custom&from=2026-02-01&to=2026-03-11",
    viewport: { width: 1200, height: 1300 },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Subscription tokens" }));
    expect(canvas.getByRole("table", { name: "Subscription tokens by agent" })).toBeVisible();
    expect(canvas.getByText(/held by the company’s daily run limit/)).toBeVisible();
  },
};

const gateway = managedProvider();

export const ManagedProvider: StoryObj = {
  parameters: {
    world: {
      ...spending,
      providers: [gateway],
      spend: spending.spend?.map((line) => (line.model === "gpt-5-codex" ? { ...line, provider: gateway.id } : line)),
    },
    viewport: { width: 1200, height: 1400 },
  },
  play: async ({ canvas }) => {
    expect(canvas.getByRole("table", { name: "Spend by model" })).toHaveTextContent(gateway.name);
  },
};

export const WarnedAndStopped: StoryObj = { parameters: { world: stopped } };

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: crowdedSpending, viewport: { width: 1200, height: 1700 } } };

export const CrowdedPhone: StoryObj = {
  parameters: { world: crowdedSpending, viewport: { width: 375, height: 2400 } },
};
