import { expect, failing, idOf, loading, type Meta, type PlayContext, refusal, type StoryObj } from "@/gallery";
import { asking, crowdedPlugins, off, parked, plugin, preview, restarting } from "./plugins.fixtures";

const example = {
  pluginKey: "paperclip-desktop.notify",
  displayName: "Notify by webhook",
  description: "Posts to Slack, Discord or any webhook when a task needs you.",
  localPath: "/opt/paperclip/plugins/notify",
};

export default {
  title: "Plugins/List",
  parameters: {
    address: "/ACME/plugins",
    api: { "GET /api/plugins/examples": () => [example], "POST /api/plugins/inspect": () => preview },
  },
} satisfies Meta;

export const Typical: StoryObj = {
  parameters: {
    api: {
      "GET /api/plugins": ({ query }) =>
        query.status
          ? [plugin({ displayName: "Old importer", status: "uninstalled" })]
          : [plugin(), restarting, parked, asking, off],
    },
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = {};

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = {
  parameters: { viewport: "phone", api: { "GET /api/plugins": ({ query }) => (query.status ? [] : crowdedPlugins) } },
};

async function lookUp({ canvas, screen, userEvent }: PlayContext) {
  await userEvent.click(canvas.getByRole("button", { name: "Install a plugin" }));
  await userEvent.type(screen.getByLabelText("Package name"), "chat{Enter}");
}

export const ConsentNarrow: StoryObj = {
  parameters: { viewport: "phone" },
  play: async (context) => {
    await lookUp(context);
    expect(await context.screen.findByRole("list", { name: /won’t work/ })).toHaveTextContent("Add a page of its own");
  },
};

export const NodeMissing: StoryObj = {
  parameters: {
    api: {
      "POST /api/plugins/inspect": refusal(
        400,
        "Installing a plugin by name needs npm, which comes with Node.js, and this computer has none.",
        { code: "node_missing" },
      ),
    },
  },
  play: async (context) => {
    await lookUp(context);
    expect(await context.screen.findByRole("link", { name: "Open nodejs.org" })).toBeInTheDocument();
  },
};

export const FirstStartFailed: StoryObj = {
  parameters: {
    api: {
      "POST /api/plugins/install": ({ body }) => {
        expect(body).toEqual({
          packageName: "acme-chat-plugin",
          version: "1.4.2",
          acceptCapabilities: preview.capabilities.map(({ name }) => name),
        });
        return refusal(400, parked.lastError ?? "", { details: { pluginId: idOf("chat") } });
      },
    },
  },
  play: async (context) => {
    await lookUp(context);
    await context.userEvent.click(await context.screen.findByRole("button", { name: "Agree and install" }));
    expect(await context.screen.findByRole("dialog", { name: /didn’t start/ })).toHaveTextContent("ECONNREFUSED");
  },
};
