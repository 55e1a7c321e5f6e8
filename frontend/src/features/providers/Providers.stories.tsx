import { withKeychain } from "@/features/accounts/accounts.fixtures";
import {
  empty,
  endpoint,
  expect,
  failing,
  loading,
  type Meta,
  type PlayContext,
  refusal,
  type StoryObj,
  TEXT,
  waitFor,
} from "@/gallery";
import { ProvidersSection } from "./ProvidersSection";

const keyed = { baseUrl: "https://gpu.lantern.example/v1", free: false, keyless: false, keyHint: "4tPw" };
const providers = [
  endpoint(),
  endpoint({
    ...keyed,
    name: "Workshop",
    problem: "key_refused",
    statusReason: "“Workshop” no longer accepts its key.",
  }),
  endpoint({ name: "llama.cpp", baseUrl: "http://localhost:8080/v1", statusReason: "llama.cpp could not be reached." }),
];
const world = { ...withKeychain(empty, "ready"), providers };
const crowd = [
  endpoint({ ...keyed, name: TEXT.unbroken, baseUrl: `https://example.com/${TEXT.unbroken}` }),
  ...providers,
  ...Array.from({ length: 8 }, (_, index) => endpoint({ name: `Rack ${index + 1}` })),
];

export default {
  title: "Accounts/Providers",
  render: () => <ProvidersSection />,
  parameters: { world },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = { parameters: { world: empty } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = { parameters: { world: { ...world, providers: crowd }, viewport: "phone" } };

const add = ({ screen, userEvent }: PlayContext) =>
  userEvent.click(screen.getByRole("button", { name: "Add endpoint" }));

export const ServerListsNoModels: StoryObj = {
  parameters: {
    api: {
      "POST /api/model-providers": refusal(
        422,
        "Ollama lists no models. Check the address, which usually ends with /v1, or name the models yourself.",
        { code: "no_model_list" },
      ),
    },
  },
  play: async (context) => {
    const { screen, userEvent } = context;
    await add(context);
    await userEvent.click(await screen.findByRole("button", { name: "Ollama" }));
    await userEvent.type(screen.getByLabelText("Address"), "{Enter}");
    await waitFor(() => expect(screen.getByLabelText("Models")).toHaveFocus());
  },
};

export const KeyOverPlainHttp: StoryObj = {
  parameters: { viewport: "phone" },
  play: async (context) => {
    const { screen, userEvent } = context;
    await add(context);
    await userEvent.type(await screen.findByLabelText("Address"), "http://gpu.example:8000");
    await userEvent.type(screen.getByLabelText("API key (optional)"), "made-up");
    expect(await screen.findByText("The key would travel unencrypted")).toBeVisible();
  },
};

export const ReplaceKey: StoryObj = {
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "Replace the key" }));
    await waitFor(() => expect(screen.getByLabelText("New API key")).toHaveFocus());
  },
};
