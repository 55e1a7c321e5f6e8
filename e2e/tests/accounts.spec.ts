import { expect, test } from "../support/fixtures";
import { KEY, script } from "../support/model";
import { button, card, chooseKey, commentBy, connect, pageMemory } from "../support/screens";

test("a refused key and an unreachable provider are told apart, and neither is kept", async ({
  page,
  company: _,
  model,
}) => {
  const wrongKey = "sk-made-up-and-not-accepted-anywhere";
  await page.goto("/LAN/setup");
  await chooseKey(page);
  await connect(page, wrongKey);
  await expect(page.getByRole("alert")).toContainText(/refused|did not accept/);
  expect(await pageMemory(page)).not.toContain(wrongKey);

  await model.stop();
  await connect(page, KEY);
  await expect(page.getByRole("alert")).toContainText(/reach/);
  expect(await pageMemory(page)).not.toContain(KEY);

  await page.goto("/LAN/accounts");
  await expect(page.getByText("No accounts yet")).toBeVisible();
});

test("accounts are added, made the default, given a new key and removed", async ({ page, company }) => {
  await company.connect("anthropic");
  await page.goto("/LAN/accounts");
  await button(page, "Add account").click();
  await chooseKey(page);
  await page.getByLabel("Account name").fill("Side project");
  await connect(page, KEY);
  const row = page.getByRole("listitem").filter({ hasText: "Side project" });
  const choose = async (action: string) => {
    await button(page, "Actions for Side project").click();
    await page.getByRole("menuitem", { name: action }).click();
  };

  await choose("Make default");
  await expect(row.getByText("Default", { exact: true })).toBeVisible();
  await choose("Replace the key");
  await connect(page, KEY);
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(row).toHaveCount(1);
  await choose("Remove");
  await button(page, "Remove account").click();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Studio/]);
});

test("another company’s account is reused without its key, and an agent is bound to it", async ({
  page,
  app,
  company,
}) => {
  const other = await app.call("POST", "/companies", { name: "Harbour Press" });
  const account = { provider: "anthropic", method: "api_key", name: "Harbour", ownership: "personal", apiKey: KEY };
  await app.call("POST", `/companies/${other.id}/ai-connections`, account);
  await company.connect("anthropic");
  const { id } = await company.claude("Noor");

  await page.goto("/LAN/accounts");
  await button(page, "Add account").click();
  await button(page, "Use this account: Harbour").click();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(2);

  await page.goto("/LAN/agents/noor?tab=settings");
  await page.getByLabel("Account", { exact: true }).selectOption("Always Harbour");
  await button(page, "Save").click();
  await expect(page.getByText("Not saved yet")).toBeHidden();
  await company.task("Print the map", { assigneeAgentId: id, description: script("finish It is printed.") });
  await page.getByRole("tab", { name: "Work" }).click();
  await page.getByRole("link", { name: /Given a task/ }).click();
  await expect(page.getByRole("link", { name: "Harbour" })).toBeVisible();
});

test.describe("on a computer with no keychain", () => {
  test.use({ hasKeychain: false });

  test("a task asks for its key in place, and again once a restart has forgotten it", async ({
    page,
    app,
    company,
  }) => {
    async function giveKey() {
      await button(page, "Fix connection").click();
      await chooseKey(page);
      if (process.platform === "linux") await button(page, "Hold keys in memory until I quit").click();
      await expect(page.getByText("Held in memory until you quit")).toBeVisible();
      await expect(page.getByRole("dialog")).toHaveCount(0);
      await connect(page, KEY);
    }
    const { id } = await company.claude("Noor");
    await company.task("Print the map", { assigneeAgentId: id, description: script("finish It is printed.") });
    await page.goto("/LAN/issues/LAN-1");
    await expect(card(page)).toContainText("Anthropic account");
    await giveKey();
    await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();
    await expect(card(page)).toBeHidden();

    await app.stop();
    await app.start();
    await company.task("Fold the map", { assigneeAgentId: id, description: script("finish It is folded.") });
    await page.goto("/LAN/issues/LAN-2");
    await giveKey();
    await expect(commentBy(page, "Noor", "It is folded.")).toBeVisible();
    await page.goto("/LAN/accounts");
    await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Connected/]);
  });
});
