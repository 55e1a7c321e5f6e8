import { expect, test } from "../support/fixtures";
import { button } from "../support/screens";

test("a backup is saved and restored, every open page follows, and the restore is undone", async ({
  page,
  company,
  context,
}, info) => {
  await company.task("Name the lake");
  await page.goto("/LAN/settings?tab=backups");
  await button(page, "Back up now").click();
  const taken = page.getByRole("listitem").filter({ hasText: "Taken by you" });
  await expect(taken).toContainText("1 task");
  const downloading = page.waitForEvent("download");
  await taken.getByRole("link", { name: /Save a copy/ }).click();
  const file = info.outputPath("saved.zip");
  await (await downloading).saveAs(file);

  await company.task("Drain the lake");
  const other = await context.newPage();
  await other.goto("/LAN/issues/LAN-2");
  await expect(other.getByText("Drain the lake").first()).toBeVisible();

  const picker = page.getByLabel("Backup file");
  await picker.setInputFiles({ name: "notes.zip", mimeType: "application/zip", buffer: Buffer.from("no archive") });
  await expect(page.getByRole("alert")).toContainText("is not a backup");
  await picker.setInputFiles(file);
  await page.getByRole("dialog").getByRole("button", { name: "Restore", exact: true }).click();
  for (const open of [page, other]) {
    await expect(open.getByText(/^Restored the backup of/).first()).toBeVisible();
    await expect(open).not.toHaveURL(/settings|LAN-2/);
  }
  await other.goto("/LAN/issues");
  await expect(other.getByRole("link", { name: /Name the lake/ })).toBeVisible();
  await expect(other.getByText("Drain the lake")).toBeHidden();
  await other.close();

  await page.goto("/LAN/settings?tab=backups");
  await page
    .getByRole("listitem")
    .filter({ hasText: "Before a restore" })
    .getByRole("button", { name: "Restore…" })
    .click();
  await page.getByRole("dialog").getByRole("button", { name: "Restore", exact: true }).click();
  await expect(page.getByText(/^Restored the backup of/).first()).toBeVisible();
  await page.goto("/LAN/issues");
  await expect(page.getByRole("link", { name: /Drain the lake/ })).toBeVisible();
});

test("a new computer is offered a restore before it has a company", async ({ page }) => {
  await page.goto("/");
  await expect(button(page, "Restore a backup")).toBeVisible();
  await page.getByLabel("Backup file").setInputFiles("../e2e/app/testdata/orchard/COMPANY.md");
  await expect(page.getByRole("alert")).toContainText("is not a backup");
});
