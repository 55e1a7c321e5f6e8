import { mkdir } from "node:fs/promises";
import { expect, test } from "../support/fixtures";
import { script } from "../support/model";
import { button, commentBy, goTo } from "../support/screens";

test("a sandbox is added and tested, a hire works in it, and it is removed", async ({ page, app, company }) => {
  const row = page.getByRole("listitem", { name: "Workshop" });
  const dialog = page.getByRole("dialog");
  const remove = async () => {
    await goTo(page, "Environments");
    await button(page, "Actions for Workshop").click();
    await page.getByRole("menuitem", { name: "Remove…" }).click();
  };
  const maps = test.info().outputPath("maps");
  await mkdir(maps);
  await company.connect("anthropic");

  await page.goto("/LAN/environments");
  await button(page, "Add Sandbox on this computer").click();
  await dialog.getByLabel("Name").fill("Workshop");
  await button(page, "Add a folder to change").click();
  await dialog.getByLabel("Folder to change 1", { exact: true }).fill("maps");
  await button(page, "Add").click();
  await expect(dialog.getByRole("alert")).toContainText("maps");
  await dialog.getByLabel("Folder to change 1", { exact: true }).fill(maps);
  await button(page, "Test").click();
  await expect(dialog).toContainText("The test passed");
  await button(page, "Add").click();
  await expect(row).toContainText("1 extra folder");
  await button(page, "Test Workshop").click();
  await expect(row).toContainText("The test passed");

  await page.goto("/LAN/new-agent");
  await page.getByLabel("Agent name").fill("Ida");
  await expect(page.getByLabel("Where it runs").locator(":checked")).toHaveText("Workshop, on this computer");
  await button(page, "Agree and hire").click();
  await expect(page).toHaveURL("/LAN/agents/ida");
  const { id } = await app.call("GET", `/agents/ida?companyId=${company.id}`);
  await company.task("Draw the route", { assigneeAgentId: id, description: script("finish It is drawn.") });
  await page.goto("/LAN/issues/LAN-1");
  await expect(commentBy(page, "Ida", "It is drawn.")).toBeVisible();

  await remove();
  await expect(dialog).toContainText("another environment first: Ida");
  await button(page, "Cancel").click();
  await row.getByRole("button", { name: "Latest runs" }).click();
  await expect(row).toContainText("Ended");
  await row.getByRole("link", { name: "A run by Ida" }).click();
  await expect(page.getByText("EnvironmentWorkshop")).toBeVisible();

  await page.goto("/LAN/agents/ida?tab=settings");
  await page.getByLabel("Where it runs").selectOption("This computer, with no sandbox (the default)");
  await expect(page.getByText("read, change or delete any file that you can")).toBeVisible();
  await button(page, "Save").click();
  await expect(page.getByText("Not saved yet")).toBeHidden();
  await remove();
  await button(page, "Remove environment").click();
  await expect(dialog).toBeHidden();
  await expect(row).toBeHidden();
  await expect(page.getByRole("listitem", { name: "Local" })).toContainText("Used by Ida");
});
