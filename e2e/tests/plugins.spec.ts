import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { test as base, expect } from "../support/fixtures";
import { button, goTo, pageMemory } from "../support/screens";

const TOKEN = "made-up-hook-4471";

const test = base.extend<{ webhook: { url: string; posts: string[] } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  webhook: async ({}, use) => {
    const posts: string[] = [];
    const server = createServer(async (request, response) => {
      posts.push(`${request.url} ${await text(request)}`);
      response.end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${TOKEN}`, posts });
    server.closeAllConnections();
    server.close();
  },
});

test("a plugin is installed with consent, set up, watched at work, turned off and removed", async ({
  page,
  company,
  webhook,
}) => {
  const tab = (name: string) => page.getByRole("tab", { name }).click();
  await page.goto("/LAN/settings");
  await goTo(page, "Plugins");
  await button(page, "Install Notify by webhook").click();
  await expect(page.getByRole("dialog")).toContainText(/Sensitive.*See your companies.*no sandbox/);
  await button(page, "Agree and install").click();
  await expect(page.getByText("Running", { exact: true })).toBeVisible();

  const address = page.getByLabel("Webhook address", { exact: true });
  await button(page, "Save").click();
  await expect(address).toHaveAccessibleDescription(/^Is required/);
  await expect(address).toBeFocused();
  await address.fill(webhook.url);
  await page.getByLabel("Format").selectOption("Discord");
  const stored = await page.evaluate(() => JSON.stringify(localStorage));
  expect(stored).toContain("Discord");
  expect(stored).not.toContain(TOKEN);
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await expect(address.locator(":checked")).toHaveText("Notify by webhook: Webhook address");

  await tab("Log");
  await company.post("approvals", { type: "request_board_approval", payload: { title: "Print <b>the atlas</b>" } });
  await expect(page.getByText(/^Posted: /)).toBeVisible();
  expect(webhook.posts).toEqual([expect.stringMatching(new RegExp(`^/${TOKEN} .*"content".*the atlas`))]);
  await page.getByLabel("Level").selectOption("Error");
  await expect(page.getByText("Nothing at this level.")).toBeVisible();

  await tab("Jobs");
  await expect(page.getByText("Every 15 minutes")).toBeVisible();
  await button(page, "Run now").click();
  await expect(page.getByRole("listitem").filter({ hasText: "By hand" })).toContainText("Finished");
  await tab("Health");
  await expect(page.getByText("Its worker is running.")).toBeVisible();
  await tab("Settings");
  await expect(address).toBeVisible();
  expect(await pageMemory(page)).not.toContain(TOKEN);

  await button(page, "Turn off").click();
  await expect(page.getByText("Turned off", { exact: true })).toBeVisible();
  await button(page, "More about this plugin").click();
  await page.getByRole("menuitem", { name: "Remove…" }).click();
  await button(page, "Remove plugin").click();
  await expect(page.getByText("No plugins yet")).toBeVisible();
  await button(page, "Delete data…").click();
  await button(page, "Delete data").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByRole("region", { name: "Removed" })).toBeHidden();
});
