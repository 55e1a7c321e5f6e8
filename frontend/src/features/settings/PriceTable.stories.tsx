import {
  empty,
  expect,
  failing,
  loading,
  type Meta,
  managedProvider,
  type StoryObj,
  TEXT,
  type World,
} from "@/gallery";
import { PriceTable } from "./PriceTable";
import type { Price } from "./rates";

const rates = { input: 1250.5, cacheRead: 0.0125, cacheWrite: 0, cacheWrite1h: 0, output: 10 };
const priced = (prices: Price[]): World => ({ ...empty, prices: { ...empty.prices, prices } });
const strained = priced([
  ...empty.prices.prices,
  { ...rates, provider: "anthropic", model: TEXT.unbroken, source: "unknown" },
  ...[TEXT.unbroken, "通义千问-max", "جيس-30b", "🦙-70b"].map(
    (model): Price => ({ ...rates, provider: "openai", model, source: "override" }),
  ),
]);

export default { title: "Settings/Model prices", component: PriceTable } satisfies Meta;

export const Typical: StoryObj = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: /^Anthropic/ }));
    expect(canvas.getByRole("row", { name: /claude-sonnet-4-5/ })).toHaveTextContent("15.00");
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: priced([]) } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const Crowded: StoryObj = { parameters: { world: strained } };

export const CrowdedNarrow: StoryObj = { parameters: { world: strained, viewport: "phone" } };

export const ChangePrice: StoryObj = {
  parameters: { world: strained, viewport: "phone" },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: `Change the price of ${TEXT.unbroken}` }));
    expect(await screen.findByLabelText("Input")).toHaveValue(1250.5);
    expect(screen.getByRole("button", { name: "Remove my price" })).toBeVisible();
  },
};

const gateway = managedProvider();

export const OtherProviders: StoryObj = {
  parameters: {
    world: {
      ...priced([
        ...empty.prices.prices,
        { ...rates, provider: gateway.id, model: "lantern-small", source: "unknown" },
        { ...rates, provider: gateway.id, model: "lantern-large", source: "override" },
        { ...rates, provider: "lpr_withdrawn", model: "sextant", source: "override" },
      ]),
      providers: [gateway],
    },
  },
  play: async ({ screen, userEvent }) => {
    expect(document.body.textContent).not.toContain("lpr_");
    await userEvent.click(screen.getByRole("button", { name: "Add a price" }));
    await userEvent.selectOptions(await screen.findByLabelText("Provider"), gateway.name);
    expect(screen.getByLabelText("Provider")).toHaveValue(gateway.id);
  },
};
