import { expect, test } from "../support/fixtures";
import { button, goTo, pageMemory } from "../support/screens";

test("an agent is added, instructed, renamed, given a key, paused and terminated", async ({
  page,
  app,
  company: _,
}) => {
  await page.goto("/LAN/agents");
  await page.getByRole("link", { name: "Hire an agent" }).click();
  await page.getByLabel("Agent name").fill("Ida");
  await page.getByLabel("Role").selectOption("Designer");
  await page.getByRole("radio", { name: "Codex" }).check();
  await page.getByRole("radio", { name: "Be more careful" }).check();
  await button(page, "Agree and hire").click();
  await expect(page).toHaveURL("/LAN/agents/ida");
  const tab = (name: string) => page.getByRole("tab", { name }).click();
  const save = async () => {
    await button(page, "Save").click();
    await expect(page.getByText("Not saved yet")).toBeHidden();
  };

  await tab("Instructions");
  await page.getByLabel("What Ida should know").fill("Use metric units.");
  await save();
  await page.reload();
  await expect(page.getByLabel("What Ida should know")).toHaveValue("Use metric units.");

  await tab("Settings");
  await page.getByLabel("Time-out").fill("5");
  await page.getByLabel("Name", { exact: true }).fill("Ida Berg");
  await save();
  await expect(page).toHaveURL("/LAN/agents/ida-berg?tab=settings");

  await tab("API keys");
  await button(page, "New key").click();
  await page.getByLabel("Key name").fill("Nightly script");
  await button(page, "Create key").click();
  const token = await page.getByText(/^pcp_/).innerText();
  await button(page, "Done").click();
  expect(await pageMemory(page)).not.toContain(token);
  const whoAmI = () => fetch(`${app.url}/api/agents/me`, { headers: { Authorization: `Bearer ${token}` } });
  expect(await (await whoAmI()).json()).toMatchObject({
    role: "designer",
    adapterType: "codex_local",
    adapterConfig: { timeoutSec: 300, dangerouslyBypassApprovalsAndSandbox: false },
  });
  await button(page, "Revoke Nightly script").click();
  await button(page, "Revoke key").click();
  await expect(page.getByText("No keys.")).toBeVisible();
  expect((await whoAmI()).status).toBe(401);

  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Terminate" }).click();
  await button(page, "Terminate").click();
  await goTo(page, "Agents");
  await expect(page.getByRole("region", { name: "Former agents" })).toContainText("Ida");
});
