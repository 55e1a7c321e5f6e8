import { withKeychain } from "@/features/accounts/accounts.fixtures";
import { withoutPrograms, withProgram } from "@/features/programs/programs.fixtures";
import {
  agent,
  crowded,
  empty,
  expect,
  failing,
  loading,
  type Meta,
  managedProvider,
  organisation,
  pending,
  refusal,
  type StoryObj,
  TEXT,
  typical,
  unreachable,
} from "@/gallery";

const firstRun = { address: "/new-company", world: { ...empty, companies: [] } };
const connected = { ...empty, accounts: typical.accounts };
const member = { ...empty, organisation: organisation(), providers: [managedProvider()] };

export default { title: "Set-up/First run", parameters: { address: "/ACME/setup", world: empty } } satisfies Meta;

export const Company: StoryObj = { parameters: firstRun };

export const CompanyLoading: StoryObj = { parameters: { ...firstRun, api: { "GET /api/companies": pending } } };

export const CompanyFailed: StoryObj = { parameters: { ...firstRun, api: { "GET /api/companies": unreachable } } };

export const CompanyRefused: StoryObj = {
  parameters: {
    ...firstRun,
    viewport: "phone",
    api: { "POST /api/companies": refusal(500, "The company could not be saved. Check that the disk isn’t full.") },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.paste(TEXT.arabic);
    await userEvent.keyboard("{Enter}");
    expect(await canvas.findByRole("alert")).toHaveTextContent("could not be saved");
    expect(canvas.getByLabelText("Company name")).toHaveValue(TEXT.arabic);
  },
};

export const CompanyOfAMember: StoryObj = {
  name: "Company of a member",
  parameters: { ...firstRun, world: { ...member, companies: [] }, viewport: { width: 375, height: 1100 } },
};

export const AccountOfAMember: StoryObj = {
  name: "Account of a member",
  parameters: { world: member, viewport: { width: 1200, height: 1200 } },
};

export const AgentOfAMember: StoryObj = {
  name: "Agent of a member",
  parameters: {
    world: withProgram(member, "opencode_local", { path: null }),
    viewport: { width: 1200, height: 1200 },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(await canvas.findByRole("combobox", { name: "Model" }), "large{Enter}");
    await userEvent.click(canvas.getByRole("button", { name: "Continue with this model" }));
    expect(await canvas.findByRole("button", { name: "Install OpenCode" })).toBeVisible();
  },
};

export const Account: StoryObj = {};

export const AccountWithoutKeychain: StoryObj = {
  parameters: { world: withKeychain(empty, "absent"), viewport: { width: 1200, height: 1100 } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Use API key instead" }));
    expect(await canvas.findByRole("button", { name: "Hold keys in memory until I quit" })).toBeVisible();
  },
};

export const AccountCrowded: StoryObj = {
  parameters: {
    world: { ...empty, otherAccounts: crowded.accounts.map((each) => ({ ...each, companyId: "another" })) },
    viewport: "phone",
  },
};

export const Agent: StoryObj = { parameters: { world: connected } };

export const AgentWithoutProgram: StoryObj = {
  parameters: { world: withoutPrograms(connected), viewport: { width: 375, height: 1100 } },
};

export const FirstTask: StoryObj = { parameters: { world: { ...connected, agents: [agent({ name: "Chief" })] } } };

export const FirstTaskCrowded: StoryObj = {
  parameters: { world: { ...connected, agents: [agent({ name: TEXT.unbroken })] }, viewport: "phone" },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };
