import { expect, failing, loading, type Meta, refusal, type StoryObj, TEXT } from "@/gallery";
import {
  asking,
  capabilities,
  config,
  logLines,
  off,
  parked,
  plugin,
  preview,
  reads,
  restarting,
} from "./plugins.fixtures";

const at = (tab: string) => `/ACME/plugins/chat?tab=${tab}`;

export default { title: "Plugins/Plugin", parameters: { address: at("settings"), api: reads } } satisfies Meta;

export const Typical: StoryObj = { parameters: { viewport: { width: 1200, height: 1250 } } };

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const NothingToSetUp: StoryObj = {
  parameters: {
    viewport: "phone",
    // The OpenAPI document leaves out that this reply is null while nothing is saved.
    api: { "GET /api/plugins/{id}": () => off, "GET /api/plugins/{id}/config": () => null as never },
  },
};

export const UndescribedSettings: StoryObj = {
  parameters: { ...NothingToSetUp.parameters, viewport: "phone" },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Write settings" }));
    expect(await canvas.findByRole("textbox", { name: "Settings" })).toHaveAccessibleDescription(/give its id/);
  },
};

export const InvalidSettingsNarrow: StoryObj = {
  parameters: {
    viewport: "phone",
    api: {
      "POST /api/plugins/{id}/config/test": refusal(400, "The settings are not valid.", {
        code: "invalid_config",
        details: {
          fieldErrors: [
            { field: "/digest/hour", message: "must be at most 12" },
            { field: "/mentions/0", message: "must match the pattern ^U" },
          ],
        },
      }),
    },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Test" }));
    await canvas.findByRole("alert");
    expect(canvas.getByLabelText("Hour")).toHaveAccessibleDescription("Must be at most 12.");
    expect(canvas.getByLabelText("People to mention 1")).toHaveAccessibleDescription("Must match the pattern ^U.");
  },
};

export const StoppedAndRefused: StoryObj = {
  parameters: {
    api: {
      "GET /api/plugins/{id}": () => parked,
      "GET /api/plugins/{id}/config": () => ({
        ...config,
        shutOut: true,
        refusal:
          "Calendar serves one company at a time, and another has different settings for it. Use the same settings, or remove that company's.",
      }),
    },
  },
};

export const AsksForMore: StoryObj = {
  parameters: {
    api: {
      "GET /api/plugins/{id}": () => asking,
      "POST /api/plugins/inspect": () => ({ ...preview, packageVersion: null, added: capabilities.slice(3) }),
    },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Review…" }));
    await userEvent.click(screen.getByRole("button", { name: "Continue" }));
    expect(await screen.findByRole("list", { name: "It will also be able to" })).toHaveTextContent("spends money");
  },
};

export const Health: StoryObj = {
  parameters: {
    address: at("health"),
    api: {
      "GET /api/plugins/{id}": () => restarting,
      "GET /api/plugins/{id}/health": () => ({
        pluginId: restarting.id,
        status: "ready",
        healthy: false,
        lastError: null,
        checks: [{ name: "worker", passed: false, message: "Warehouse export is restarting." }],
      }),
    },
  },
};

export const Log: StoryObj = { parameters: { address: at("log") } };

export const CrowdedNarrow: StoryObj = {
  parameters: {
    viewport: "phone",
    address: at("log"),
    api: {
      "GET /api/plugins/{id}": () => plugin({ displayName: TEXT.unbroken, description: TEXT.japanese }),
      "GET /api/plugins/{id}/logs": () =>
        logLines(...Object.values(TEXT).map((text): ["info", string] => ["info", text])),
    },
  },
};

export const Jobs: StoryObj = { parameters: { address: at("jobs") } };

export const About: StoryObj = { parameters: { address: at("about"), viewport: { width: 1200, height: 1250 } } };
