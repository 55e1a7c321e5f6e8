import type { Organisation } from "@/api/types";
import { withKeychain } from "@/features/accounts/accounts.fixtures";
import {
  ago,
  empty,
  expect,
  type Fixtures,
  failing,
  loading,
  type Meta,
  managedProvider,
  organisation,
  type PlayContext,
  refusal,
  type StoryObj,
  TEXT,
  waitFor,
} from "@/gallery";
import { OrganisationSection } from "./OrganisationSection";

const ready = withKeychain(empty, "ready");
const gateway = managedProvider();
const providers = [
  gateway,
  managedProvider({
    name: "Research pool",
    modelIds: ["sextant"],
    problem: "unusable",
    statusReason: "Your organisation has not given “Research pool” a key. Ask an admin to add one.",
  }),
  managedProvider({ name: "Overflow", problem: "no_credit", statusReason: "The balance of “Overflow” is empty." }),
];
const leftOut = [
  {
    cloudProviderId: "lpr_1",
    providerId: "lpr_1",
    name: "Finance",
    reason: "no_access",
    message: "The server lists “Finance” but does not let you use it.",
  },
];

const member = (fields: Partial<Organisation> = {}, offered = providers) => ({
  ...ready,
  organisation: organisation(fields),
  providers: offered,
});

const crowd = member({ name: TEXT.unbroken, email: `${TEXT.unbroken}@lantern.example`, leftOut }, [
  managedProvider({ name: TEXT.unbroken, baseUrl: `https://${TEXT.unbroken}.example/v1` }),
  ...providers,
  ...Array.from({ length: 8 }, (_, index) => managedProvider({ name: `Team ${index + 1}` })),
]);

const STRANGER = "https://elsewhere.example/api/den";

const api: Fixtures = {
  "POST /api/organisation/sign-in-page": ({ body }) => ({ url: `https://${body.address}?mode=sign-in&desktopAuth=1` }),
  "POST /api/organisation/session": ({ body, world }) => {
    if (body.link === "spent")
      return refusal(422, "This link has expired or was already used. Get a new one from the sign-in page.");
    if (body.link === "elsewhere" && body.confirmedServer !== STRANGER) {
      const warning =
        "This link signs you in to elsewhere.example. That server will decide where your agents' work is sent, so go on only if it is your organisation's.";
      return refusal(409, warning, { code: "confirm_server", details: { server: STRANGER } });
    }
    world.organisation = organisation({ status: "choosing", orgId: null, name: null, lastRun: null });
    return world.organisation;
  },
};

export default {
  title: "Accounts/Organisation",
  render: () => <OrganisationSection />,
  parameters: { world: ready, api },
} satisfies Meta;

export const Typical: StoryObj = { parameters: { world: member({ leftOut }) } };

export const Loading: StoryObj = { parameters: { api: loading } };

export const SignedOut: StoryObj = {};

export const NoProviders: StoryObj = { parameters: { world: member({}, []) } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = { parameters: { world: crowd, viewport: "phone" } };

export const Offline: StoryObj = {
  parameters: {
    world: member(
      { lastRun: { at: ago({ minutes: 1 }), status: "failed", message: "work.lantern.example could not be reached." } },
      [gateway],
    ),
  },
};

export const Refused: StoryObj = {
  parameters: { world: member({ status: "refused", refusal: "You are no longer a member of this organisation." }, []) },
};

export const Ended: StoryObj = { parameters: { world: member({ status: "ended" }, []) } };

export const NotChosen: StoryObj = {
  parameters: { world: member({ status: "choosing", orgId: null, name: null }, []) },
};

export const Switching: StoryObj = {
  parameters: { world: member() },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(screen.getByRole("button", { name: "Actions for the organisation" }));
    await userEvent.click(await screen.findByRole("menuitem", { name: "Switch organisation…" }));
    await waitFor(() => expect(screen.getByRole("radio", { name: "Lantern Group" })).toHaveFocus());
  },
};

async function begin({ screen, userEvent }: PlayContext) {
  await userEvent.click(screen.getByRole("button", { name: "Sign in to your organisation" }));
  await waitFor(() => expect(screen.getByLabelText("Server address")).toHaveFocus());
}

async function paste(context: PlayContext, link: string) {
  const { screen, userEvent } = context;
  await begin(context);
  await userEvent.keyboard("work.lantern.example{Enter}");
  await userEvent.type(await screen.findByLabelText("Sign-in link"), `${link}{Enter}`);
}

export const KeychainLocked: StoryObj = { parameters: { world: withKeychain(empty, "locked") }, play: begin };

export const SpentLink: StoryObj = {
  play: async (context) => {
    await paste(context, "spent");
    expect(await context.screen.findByRole("alert")).toHaveTextContent("expired");
  },
};

export const LinkForAnotherServer: StoryObj = {
  parameters: { viewport: "phone" },
  play: async (context) => {
    await paste(context, "elsewhere");
    expect(await context.screen.findByText(STRANGER)).toBeVisible();
    expect(context.screen.getByRole("button", { name: "Don’t sign in" })).toHaveFocus();
  },
};

export const ChoiceAfterTrusting: StoryObj = {
  play: async (context) => {
    await paste(context, "elsewhere");
    await context.userEvent.click(await context.screen.findByRole("button", { name: "Trust this server" }));
    expect(await context.screen.findByRole("radio", { name: "Harbour Labs" })).toBeVisible();
  },
};
