import { useQuery } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import type { Account, Environment, SandboxProvider } from "@/api/types";
import { isolated } from "@/ui/format";
import { freeName, isRemote, type Kind, kindOf, THIS_COMPUTER } from "./kinds";
import { environmentsQuery, listEnvironments, sandboxProvidersQuery } from "./queries";

/** A form's choice is an environment's id, empty for the default, or this for a sandbox that is still to be made. */
export const NEW_SANDBOX = "sandbox";

export interface Places {
  environments: Environment[];
  /** This computer's, with whether it works here. */
  sandbox?: SandboxProvider;
  pending: boolean;
  error: Error | null;
}

export function usePlaces(companyId: string): Places {
  const environments = useQuery(environmentsQuery(companyId));
  const providers = useQuery(sandboxProvidersQuery(companyId));
  return {
    environments: environments.data ?? [],
    sandbox: providers.data?.find(({ provider }) => provider === THIS_COMPUTER),
    pending: environments.isPending || providers.isPending,
    error: environments.error ?? providers.error,
  };
}

export const firstSandbox = (environments: Environment[]) =>
  environments.find((environment) => environment.status === "active" && kindOf(environment) === "sandbox");

export function kindChosen({ environments }: Places, choice: string): Kind {
  if (choice === NEW_SANDBOX) return "sandbox";
  const chosen = environments.find(({ id, isDefault }) => (choice ? id === choice : isDefault));
  return chosen ? kindOf(chosen) : "plain";
}

type Payer = Pick<Account, "name" | "method" | "signIn">;

/** Why an account cannot be used in a kind of place, if it cannot. */
export function misfit(kind: Kind, account?: Payer): string | undefined {
  if (account?.method !== "subscription") return undefined;
  const name = `“${isolated(account.name)}”`;
  if (isRemote(kind)) return `${name} is a subscription, whose sign-in never leaves this computer. Use an API key.`;
  if (kind !== "sandbox" || account.signIn !== "computer") return undefined;
  return `${name} uses this computer’s own sign-in, which the sandbox hides. To use the sandbox, sign in from the app or use an API key.`;
}

/**
 * Where a new agent goes: where its draft says, if that is still there. Otherwise it is the sandbox if that would
 * work, unless the user has made another place the default.
 */
export function placeChosen(places: Places, drafted: string | undefined, account?: Payer): string {
  if (drafted === "" || places.environments.some(({ id }) => id === drafted)) return drafted ?? "";
  const sandbox = firstSandbox(places.environments)?.id ?? NEW_SANDBOX;
  if (drafted === NEW_SANDBOX) return sandbox;
  if (kindChosen(places, "") !== "plain" || !places.sandbox?.available || misfit("sandbox", account)) return "";
  return sandbox;
}

/** The id that a choice stands for. It looks again before it makes a sandbox, since an earlier try may have. */
export async function settleChoice(companyId: string, choice: string): Promise<string> {
  if (choice !== NEW_SANDBOX) return choice;
  const environments = await listEnvironments(companyId);
  const body = {
    name: freeName("Sandbox", environments),
    driver: "sandbox" as const,
    config: { provider: THIS_COMPUTER },
  };
  const sandbox =
    firstSandbox(environments) ??
    (await reply(api.POST("/api/companies/{companyId}/environments", { ...inCompany(companyId), body })));
  return sandbox.id;
}
