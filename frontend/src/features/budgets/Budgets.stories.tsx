import { ADAS_STOP, ATLAS, spending, stopped } from "@/features/costs/costs.fixtures";
import { approval, expect, type Meta, refusal, type StoryObj, staff, waitFor } from "@/gallery";
import { BudgetPanel } from "./BudgetPanel";
import { BudgetStopCard } from "./BudgetStopCard";

export default { title: "Costs/Budgets", parameters: { world: stopped } } satisfies Meta;

const asked = approval({ type: "budget_override_required", payload: { policyId: ADAS_STOP.policyId } });
const POLICIES = "POST /api/companies/{companyId}/budgets/policies";

export const Stop: StoryObj = { render: () => <BudgetStopCard approval={asked} />, parameters: { viewport: "phone" } };

export const StopRaised: StoryObj = {
  render: () => <BudgetStopCard approval={asked} />,
  parameters: {
    api: {
      [POLICIES]: ({ world }) => {
        world.budgets = [];
        return ADAS_STOP;
      },
    },
  },
  play: async ({ canvas, userEvent, requests }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Raise the budget" }));
    expect(await canvas.findByText("This budget no longer holds anything up.")).toBeVisible();
    expect(requests.find(({ method }) => method === "POST")?.body).toMatchObject({
      scopeId: staff.ada.id,
      windowKind: "calendar_day_utc",
      amount: 800,
    });
  },
};

export const AgentStopped: StoryObj = {
  parameters: { address: "/ACME/agents/ada?tab=budget", viewport: "phone" },
};

export const Project: StoryObj = { render: () => <BudgetPanel scopeType="project" scopeId={ATLAS.id} /> };

export const AddRefused: StoryObj = {
  parameters: {
    address: "/ACME/costs",
    world: spending,
    api: { [POLICIES]: refusal(422, "The budget's project is not in this company.") },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Add a budget" }));
    await userEvent.selectOptions(screen.getByLabelText("For"), await screen.findByRole("option", { name: "Atlas" }));
    await userEvent.type(screen.getByLabelText("Limit, in dollars"), "19.99{Enter}");
    await waitFor(() => expect(screen.getByRole("alert")).toHaveTextContent("not in this company"));
    expect(screen.getByLabelText("Limit, in dollars")).toHaveValue(19.99);
  },
};

export const Change: StoryObj = {
  parameters: { address: "/ACME/costs", viewport: "phone" },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Change the total budget of Atlas" }));
    expect(screen.getByLabelText("Limit, in dollars")).toHaveValue(100);
  },
};
