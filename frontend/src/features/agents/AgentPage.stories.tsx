import type { Agent } from "@/api/types";
import { stopped } from "@/features/costs/costs.fixtures";
import { INSTALL_FAILED, withoutPrograms } from "@/features/programs/programs.fixtures";
import {
  agent,
  agentKey,
  crowded,
  empty,
  expect,
  type Fixtures,
  failing,
  idOf,
  loading,
  type Meta,
  run,
  type StoryObj,
  staff,
  typical,
} from "@/gallery";

const ADA = "/ACME/agents/ada";
const BUSIEST = "/ACME/agents/agent-1";

const alone = (given?: Partial<Agent>) => ({ ...empty, agents: [agent({ name: "Ada", ...given })] });

/** The agent itself loads, so that its tab's state can be seen. */
const inTab = (api: Fixtures): Fixtures => ({ ...api, "GET /api/companies/{companyId}/agents": typical.agents });

export default { title: "Agents/Agent page", parameters: { address: ADA } } satisfies Meta;

export const Work: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const NoSuchAgent: StoryObj = { parameters: { world: empty } };

const overBudget = run({
  id: idOf("stop"),
  issueId: idOf("ACME-1"),
  agentId: staff.ada.id,
  status: "cancelled",
  errorCode: "budget_exceeded",
});

export const WorkOverBudget: StoryObj = {
  parameters: { world: { ...stopped, runs: [overBudget, ...stopped.runs] }, viewport: { width: 1200, height: 1000 } },
  play: async ({ canvas }) => {
    const badge = await canvas.findByText("Over budget");
    const cause = badge.parentElement?.nextElementSibling;
    expect(cause?.getBoundingClientRect().left).toBeGreaterThan(badge.getBoundingClientRect().right);
  },
};

export const WorkLoading: StoryObj = { parameters: { api: inTab(loading) } };

export const WorkEmpty: StoryObj = { parameters: { world: alone() } };

export const WorkFailed: StoryObj = { parameters: { api: inTab(failing) } };

export const WorkCrowded: StoryObj = { parameters: { address: BUSIEST, world: crowded } };

export const WorkCrowdedNarrow: StoryObj = {
  parameters: { address: BUSIEST, world: crowded, viewport: { width: 375, height: 1200 } },
};

export const Paused: StoryObj = { parameters: { address: "/ACME/agents/maya" } };

export const PendingApproval: StoryObj = { parameters: { address: "/ACME/agents/noor" } };

export const LastRunFailed: StoryObj = {
  parameters: {
    world: alone({ status: "error", errorReason: "The folder /home/you/projects/acme does not exist." }),
    viewport: "phone",
  },
};

export const Terminated: StoryObj = {
  parameters: {
    world: alone(),
    api: {
      "POST /api/agents/{id}/terminate": ({ world }) => {
        const former = agent({ name: "Ada", status: "terminated" });
        world.agents = [former];
        return former;
      },
    },
  },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "More actions" }));
    await userEvent.click(await screen.findByRole("menuitem", { name: "Terminate…" }));
    await userEvent.click(await screen.findByRole("button", { name: "Terminate" }));
    expect(await screen.findByText("Terminated")).toBeVisible();
    expect(screen.queryByRole("tab", { name: "Settings" })).toBeNull();
  },
};

export const Instructions: StoryObj = {
  parameters: { address: `${ADA}?tab=instructions` },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByLabelText("What Ada should know on every task"), "Ask first.");
    expect(canvas.getByText("Not saved yet")).toBeVisible();
  },
};

export const InstructionsEmpty: StoryObj = { parameters: { address: `${ADA}?tab=instructions`, world: alone() } };

export const InstructionsFailed: StoryObj = { parameters: { address: `${ADA}?tab=instructions`, api: inTab(failing) } };

export const InstructionsCrowded: StoryObj = { parameters: { address: `${BUSIEST}?tab=instructions`, world: crowded } };

export const Settings: StoryObj = {
  parameters: { address: `${ADA}?tab=settings`, viewport: { width: 1200, height: 1100 } },
};

export const SettingsCrowded: StoryObj = {
  parameters: {
    address: "/ACME/agents/agent-13?tab=settings",
    world: withoutPrograms(crowded, INSTALL_FAILED),
    viewport: { width: 375, height: 1500 },
  },
};

export const NewKey: StoryObj = {
  parameters: {
    address: `${ADA}?tab=keys`,
    api: {
      "POST /api/agents/{id}/keys": ({ world, body }) => {
        const key = agentKey({ name: body.name ?? "", agentId: staff.ada.id });
        world.agentKeys.push(key);
        return { ...key, token: "pcp_made_up_for_the_gallery" };
      },
    },
  },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "New key" }));
    await userEvent.type(await screen.findByLabelText("Key name"), "Nightly{Enter}");
    expect(await screen.findByText("pcp_made_up_for_the_gallery")).toBeVisible();
  },
};

export const KeysEmpty: StoryObj = { parameters: { address: `${ADA}?tab=keys`, world: alone() } };

export const KeysFailed: StoryObj = { parameters: { address: `${ADA}?tab=keys`, api: inTab(failing) } };

export const KeysCrowded: StoryObj = {
  parameters: { address: `${BUSIEST}?tab=keys`, world: crowded, viewport: "phone" },
};
