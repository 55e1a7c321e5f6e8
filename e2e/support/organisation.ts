import { expect, type Page } from "@playwright/test";
import { KEY } from "./model";
import { start } from "./process";
import { built } from "./programs";

export const MEMBER = "member@example.test";
const ADMIN = "admin@example.test";

/** Starts the stand-in organisation server. The providers that it publishes lead to the scripted model. */
export async function startOrganisationServer(modelUrl: string) {
  const server = start(built(".tools/bin/scripted-model"), ["--organisation"], {});
  const url = (await server.printed(/http:\S+\n/)).trim();

  async function call<Reply>(method: string, route: string, body: object, headers = {}): Promise<Reply> {
    const response = await fetch(url + route, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${route} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  return {
    url,
    stop: server.stop,
    /** Makes or replaces an organisation, whose id is such as org_lantern. */
    put: (id: string, name: string, members = [MEMBER], teams: Record<string, string[]> = {}) =>
      call("PUT", `/control/orgs/${id}`, { name, members: [ADMIN, ...members], teams }),
    /** Publishes a provider to one team or to all members, and resolves with its id. With a null key it is skipped. */
    async publish(orgId: string, name: string, models: string[], apiKey: string | null = KEY, teamId?: string) {
      const { token } = await call<{ token: string }>("POST", `/control/sign-in/${ADMIN}`, {});
      const api = `${modelUrl}/v1`;
      const customConfig = { id: "gateway", name, npm: "@ai-sdk/openai-compatible", env: ["GATEWAY_KEY"], api, models };
      const body = {
        name,
        source: "custom",
        allMembers: !teamId,
        teamIds: teamId ? [teamId] : [],
        apiKey,
        customConfig,
      };
      const headers = { Authorization: `Bearer ${token}`, "X-Openwork-Org-Id": orgId };
      return (await call<{ llmProvider: { id: string } }>("POST", "/api/den/v1/llm-providers", body, headers))
        .llmProvider.id;
    },
    /** Leaves requests for a provider unanswered, until the function that it resolves with is called. */
    async hang(providerId: string) {
      await call("PUT", `/control/faults/${providerId}`, {});
      return () => call("DELETE", `/control/faults/${providerId}`, {});
    },
    /** Fills in the sign-in form that `page` shows, by way of this server's own page. */
    async signIn(page: Page) {
      await page.getByLabel("Server address").fill(url);
      await page.getByLabel("Server address").press("Enter");
      const opener = page.getByRole("link", { name: "Open the sign-in page" });
      await expect(opener).toHaveAttribute("href", new RegExp(`^${url}`));
      const [browser] = await Promise.all([page.context().waitForEvent("page"), opener.click()]);
      await browser.getByLabel("Email").fill(MEMBER);
      await browser.getByRole("button", { name: "Sign in" }).click();
      const link = await browser.getByLabel("Sign-in link").inputValue();
      await browser.close();
      await page.getByLabel("Sign-in link").fill(link);
      await page.getByLabel("Sign-in link").press("Enter");
    },
  };
}

export type OrganisationServer = Awaited<ReturnType<typeof startOrganisationServer>>;
