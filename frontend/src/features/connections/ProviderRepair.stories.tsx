import type { ModelProvider } from "@/api/types";
import { withKeychain } from "@/features/accounts/accounts.fixtures";
import {
  card,
  endpoint,
  expect,
  idOf,
  type Meta,
  managedProvider,
  organisation,
  type PlayContext,
  type StoryObj,
  staff,
  typical,
  type World,
  waitFor,
} from "@/gallery";
import { ConnectionCard } from "./ConnectionCard";

function asking({ id, name }: Pick<ModelProvider, "id" | "name">, summary: string, more: Partial<World> = {}): World {
  const request = card(staff.linus, { issueId: idOf("ACME-3"), summary });
  const payload = { ...request.payload, serviceSlug: id, serviceName: name };
  return { ...withKeychain(typical, "ready"), cards: [{ ...request, payload }], ...more };
}

/** Opens the card, and checks what has the focus. */
const opensOn =
  (name: string) =>
  async ({ canvas, userEvent }: PlayContext) => {
    await userEvent.click(canvas.getByRole("button", { name: "Fix connection" }));
    await waitFor(() => expect(canvas.getByRole("button", { name })).toHaveFocus());
  };

const REFUSED_KEY = "“Lantern gateway” no longer accepts its key.";
const gateway = managedProvider({ problem: "key_refused", statusReason: REFUSED_KEY });
const workshop = endpoint({ name: "Workshop", keyless: false, keyHint: "4tPw", problem: "key_refused" });

export default {
  title: "Connections/Cards for providers",
  render: (_, { world }) => world.cards.map((each) => <ConnectionCard key={each.id} card={each} />),
} satisfies Meta;

export const NotSignedIn: StoryObj = {
  parameters: {
    world: asking(
      gateway,
      "This model is an organisation's, and you are not signed in to it. Sign in, or choose another model.",
    ),
  },
  play: opensOn("Sign in"),
};

export const ManagedKeyRefused: StoryObj = {
  parameters: {
    world: asking(gateway, REFUSED_KEY, { organisation: organisation(), providers: [gateway] }),
    viewport: "phone",
  },
  play: opensOn("Sync now"),
};

export const EndpointKeyRefused: StoryObj = {
  parameters: { world: asking(workshop, "“Workshop” no longer accepts its key.", { providers: [workshop] }) },
  play: opensOn("Replace the key"),
};

export const EndpointMissing: StoryObj = {
  parameters: {
    world: asking(
      { id: "ollama", name: "ollama" },
      "There is no provider “ollama” on this computer. Add it, or choose another model.",
    ),
  },
  play: async (context) => {
    await opensOn("Add the endpoint")(context);
    await context.userEvent.keyboard("{Enter}");
    await waitFor(() => expect(context.canvas.getByLabelText("Name")).toHaveFocus());
  },
};

export const OpenRouter: StoryObj = {
  parameters: { world: asking({ id: "openrouter", name: "OpenRouter" }, "Waiting for an OpenRouter account.") },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Fix connection" }));
    await waitFor(() => expect(canvas.getByLabelText("OpenRouter API key")).toHaveFocus());
  },
};
