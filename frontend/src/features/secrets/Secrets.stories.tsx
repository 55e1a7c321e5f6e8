import { expect, failing, idOf, loading, type Meta, refusal, type StoryObj, staff, TEXT, waitFor } from "@/gallery";
import { Secrets } from "./Secrets";
import { secret } from "./secrets.fixtures";
import { Variables } from "./Variables";

const usedAs = (variable: string, ...agents: { id: string; name: string }[]) =>
  agents.map(({ id, name }) => ({ agentId: id, agentName: name, variable }));

const secrets = [
  secret("GitHub token", { usedBy: usedAs("GH_TOKEN", staff.grace, staff.linus), usedByPlugins: ["Issue sync"] }),
  secret("Staging database", { hasValue: false, usedBy: usedAs("DATABASE_URL", staff.linus) }),
  secret("Old mail password", { status: "disabled" }),
];

export default {
  title: "Settings/Secrets",
  component: Secrets,
  parameters: { api: { "GET /api/companies/{companyId}/secrets": () => secrets } },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { api: { "GET /api/companies/{companyId}/secrets": () => [] } } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const SavedWithEnter: StoryObj = {
  parameters: { api: { "POST /api/companies/{companyId}/secrets": () => secret("Deploy key") } },
  play: async ({ canvas, screen, userEvent, requests }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Add a secret" }));
    await userEvent.type(screen.getByLabelText("Name"), "Deploy key");
    await userEvent.type(screen.getByLabelText("Value"), "first{Shift>}{Enter}{/Shift}second{Enter}");
    await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
    expect(requests.find(({ method }) => method === "POST")?.body).toEqual({
      name: "Deploy key",
      value: "first\nsecond",
    });
  },
};

export const CrowdedNarrow: StoryObj = {
  parameters: {
    viewport: "phone",
    api: {
      "GET /api/companies/{companyId}/secrets": () =>
        Object.values(TEXT).map((name, index) =>
          secret(name, {
            hasValue: index > 0,
            usedBy: usedAs("A_VERY_LONG_NAME_FOR_AN_ENVIRONMENT_VARIABLE", staff.ada, staff.noor),
          }),
        ),
    },
  },
};

const named = (name: string) => ({ type: "secret_ref", secretId: idOf(name) });
const env = {
  DATABASE_URL: named("Staging database"),
  GH_TOKEN: named("GitHub token"),
  LOG_LEVEL: { type: "plain", value: "***REDACTED***" },
  PRINTER: named("Deleted"),
};

export const OfAnAgent: StoryObj = { render: () => <Variables agent={{ ...staff.linus, adapterConfig: { env } }} /> };

export const ProviderKeyRefused: StoryObj = {
  render: () => <Variables agent={staff.linus} />,
  parameters: {
    api: {
      "POST /api/companies/{companyId}/secrets": refusal(
        422,
        "This value looks like a model provider's key, which cannot be given to an agent. Connect the key under Accounts, which keeps it in the keychain.",
      ),
    },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Add a variable" }));
    await userEvent.type(screen.getByLabelText("Variable"), "MODEL");
    await userEvent.type(screen.getByLabelText("Value"), "sk-ant-made-up-key");
    await userEvent.click(screen.getByRole("button", { name: "Save variable" }));
    expect(await screen.findByRole("alert")).toHaveTextContent("under Accounts");
  },
};
