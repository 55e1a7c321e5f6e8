import {
  capabilities,
  crowded,
  environment,
  expect,
  failing,
  loading,
  localEnvironment,
  type Meta,
  type StoryObj,
  sandboxHere,
  staff,
  TEXT,
  typical,
  waitFor,
  within,
} from "@/gallery";
import { buildHost, cloud, daytona, hostKeyProbe, lease, sandbox, stuck } from "./environments.fixtures";

const LIST = "GET /api/companies/{companyId}/environments";
const KINDS = "GET /api/companies/{companyId}/environments/capabilities";
const PROBE = "POST /api/companies/{companyId}/environments/probe-config";
const works = { ok: true, driver: "ssh" as const, summary: "Reached it as agents.", details: {} };

export default {
  title: "Environments/List",
  parameters: { address: "/ACME/environments", api: { [KINDS]: () => capabilities([sandboxHere, daytona]) } },
} satisfies Meta;

export const Typical: StoryObj = {
  parameters: {
    viewport: { width: 1200, height: 1300 },
    world: {
      ...typical,
      agents: typical.agents.map((each) => (each === staff.ada ? { ...each, defaultEnvironmentId: cloud.id } : each)),
    },
    api: {
      [LIST]: () => [localEnvironment, sandbox, buildHost, cloud],
      "GET /api/environments/{id}/leases": () => [
        lease(1, { status: "active" }),
        lease(2, { status: "retained" }),
        lease(3),
        stuck,
      ],
    },
  },
  play: async ({ canvas, userEvent }) => {
    const row = within(await canvas.findByRole("listitem", { name: "Cloud" }));
    expect(await row.findByText(/1 machine couldn’t be deleted/)).toBeVisible();
    await userEvent.click(row.getByRole("button", { name: "Latest runs" }));
    expect(await row.findByText("Machine not deleted")).toBeVisible();
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = {
  parameters: {
    api: { [KINDS]: () => capabilities([{ ...sandboxHere, available: false, reason: "bubblewrap isn’t installed." }]) },
  },
};

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedWithChangedKey: StoryObj = {
  parameters: {
    viewport: { width: 375, height: 1400 },
    world: crowded,
    api: {
      [LIST]: () => [
        localEnvironment,
        buildHost,
        ...[TEXT.unbroken, TEXT.arabic, TEXT.japanese].map((name) =>
          environment({ name, driver: "ssh", config: { host: TEXT.unbroken, port: 2222, username: "agents" } }),
        ),
      ],
      "POST /api/environments/{id}/probe": () => hostKeyProbe("host_key_changed"),
    },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Test Build host" }));
    expect(await canvas.findByRole("button", { name: "Trust the new key" })).toBeDisabled();
  },
};

export const NewHost: StoryObj = {
  parameters: {
    viewport: { width: 1200, height: 1150 },
    api: { [PROBE]: ({ body }) => (body.config?.knownHosts ? works : hostKeyProbe("host_key_unknown")) },
  },
  play: async ({ canvas, screen, userEvent, step }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Add SSH host" }));
    for (const [label, text] of Object.entries({ Host: "build.example", User: "agents", "Private key": "made-up" })) {
      await userEvent.click(screen.getByLabelText(label));
      await userEvent.paste(text);
    }
    await step("Adding stops at the host’s key, and the private key is not in the markup", async () => {
      await userEvent.click(screen.getByRole("button", { name: "Add" }));
      expect(await screen.findByRole("button", { name: "Trust this host" })).toBeInTheDocument();
      expect(screen.getByRole("dialog").outerHTML).not.toContain("made-up");
    });
  },
};

export const NewProvider: StoryObj = {
  parameters: {
    viewport: { width: 1200, height: 900 },
    api: {
      [PROBE]: ({ body }) => {
        expect(body.config).toEqual({ provider: "daytona", apiKey: "made-up", cpu: 4, image: "daytonaio/sandbox" });
        return { ...works, ok: false, summary: "Daytona refused the API key." };
      },
    },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Add Daytona" }));
    await userEvent.click(screen.getByLabelText("API key"));
    await userEvent.paste("made-up");
    await userEvent.click(screen.getByRole("button", { name: "Test" }));
    expect(await screen.findByText("Daytona refused the API key.")).toBeInTheDocument();
  },
};

export const RemovingMachines: StoryObj = {
  parameters: {
    api: {
      [LIST]: () => [localEnvironment, cloud],
      "GET /api/environments/{id}/delete-blast-radius": () => ({
        canDelete: false,
        deleteBlockedReasons: ["reusable_sandbox_lease"],
        explanation: "It has machines that are kept for later runs.",
        staticReferences: { agentDefaultCount: 0, isInstanceDefault: false },
        activeRuntimeUse: { activeLeaseCount: 0 },
        pendingCleanupLeaseCount: 0,
        reusableSandboxLeaseCount: 2,
      }),
    },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Actions for Cloud" }));
    await userEvent.click(screen.getByRole("menuitem", { name: "Remove…" }));
    await waitFor(() => expect(screen.getByRole("dialog")).toHaveTextContent(/2 machines.*Delete machines and remove/));
  },
};
