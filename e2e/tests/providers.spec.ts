import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { KEY, script } from "../support/model";
import { MEMBER } from "../support/organisation";
import { button, card, pageMemory, repair } from "../support/screens";

test("a member signs in, is refused, is let back in from the card, and signs out", async ({
  page,
  company,
  model,
  organisationServer: server,
}) => {
  await server.put("org_harbour", "Harbour Labs");
  await server.put("org_lantern", "Lantern Group");
  const gateway = await server.publish("org_lantern", "Gateway", ["atlas-large", "atlas-small"]);
  await server.publish("org_lantern", "Research pool", ["sextant"], null);
  const section = page.getByRole("region", { name: "Organisation" });
  const row = (text: string) => section.getByRole("listitem").filter({ hasText: text });

  await page.goto("/LAN/accounts");
  await button(page, "Sign in to your organisation").click();
  await server.signIn(page);
  await page.getByRole("radio", { name: "Lantern Group" }).check();
  await button(page, "Use this organisation").click();
  await expect(row("Lantern Group")).toContainText(MEMBER);
  await expect(row("Gateway")).toContainText("2 models");
  await expect(row("Research pool")).toContainText("has not given “Research pool” a key");
  expect(await pageMemory(page)).not.toMatch(/den-auth|grant=|sk-made-up/);

  const { id } = await company.opencode("Noor", `${gateway}/atlas-large`);
  await server.put("org_lantern", "Lantern Group", []);
  await page.evaluate(() => window.dispatchEvent(new Event("online")));
  await expect(section.getByRole("listitem")).toHaveText([/Access refused/]);

  await company.task("Print the map", { assigneeAgentId: id, description: script("hold press") });
  await page.goto("/LAN/issues/LAN-1");
  await button(page, "Fix connection").click();
  await button(page, "Sync now").click();
  await expect(repair(page).getByRole("alert")).toContainText("member");
  await expect(page.getByRole("main")).not.toContainText("lpr_");
  await auditNarrow(page, "a refused member’s card");

  await server.put("org_lantern", "Lantern Group");
  await button(page, "Sync now").click();
  await expect(card(page)).toHaveCount(0);
  await model.held("press");

  await page.goto("/LAN/accounts");
  await button(page, "Actions for the organisation").click();
  await page.getByRole("menuitem", { name: "Sign out…" }).click();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in to your organisation")).toBeVisible();
  await expect(section.getByRole("listitem")).toHaveCount(0);

  await page.goto("/LAN/inbox");
  await expect(page.getByRole("main")).toContainText("you are not signed in");
});

test("an endpoint is added with a key, renamed and removed, and OpenRouter takes a key", async ({
  page,
  company,
  model,
}) => {
  await company.connect("openai");
  const dialog = page.getByRole("dialog");
  const rows = page.getByRole("region", { name: "Providers", exact: true }).getByRole("listitem");
  await page.goto("/LAN/accounts");
  await button(page, "Add endpoint").click();
  await dialog.getByLabel("Name").fill("Workshop");
  await dialog.getByLabel("Address").fill(model.url);
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("key");
  await dialog.getByLabel("API key").fill(KEY);
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText([/Workshop.*Connected.*models? · .*\/v1 · key ending in 7Q2x/]);

  await button(page, "Actions for Workshop").click();
  await page.getByRole("menuitem", { name: "Edit…" }).click();
  await dialog.getByLabel("Name").fill("Attic");
  await dialog.getByLabel("Free to use").check();
  await button(page, "Save").click();
  await expect(rows).toHaveText([/Attic.*Free.*key ending in 7Q2x/]);

  await button(page, "Actions for Attic").click();
  await page.getByRole("menuitem", { name: "Remove…" }).click();
  await button(page, "Remove endpoint").click();
  await expect(dialog).toHaveCount(0);
  await expect(rows).toHaveCount(0);

  await button(page, "Add account").click();
  await page.getByRole("radio", { name: "OpenRouter" }).check();
  await dialog.getByLabel("OpenRouter API key").fill(KEY);
  await button(page, "Connect").click();
  await expect(page.getByText("OpenRouter API key ending in 7Q2x")).toBeVisible();
  expect(await pageMemory(page)).not.toContain(KEY);
});
