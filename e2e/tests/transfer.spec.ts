import path from "node:path";
import { expect, test } from "../support/fixtures";
import { button } from "../support/screens";

const ORCHARD = path.join(import.meta.dirname, "../app/testdata/orchard");

test("a newcomer imports a folder, exports it, and imports the zip as a second company", async ({ page, home }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Import a company" }).click();
  const folder = page.getByLabel("Or the path of a folder");
  await folder.fill(path.join(ORCHARD, "agents"));
  await folder.press("Enter");
  await expect(page.getByRole("alert")).toContainText("it has no COMPANY.md");
  await folder.fill(ORCHARD);
  await folder.press("Enter");
  await expect(page.getByRole("region", { name: /^Agents/ })).toContainText('sh -c "echo pressed $CRATE_SIZE"');
  await expect(page.getByRole("region", { name: "Left out or changed" })).toContainText("The skill pruning");
  await button(page, "Import company").click();
  await expect(page).toHaveURL("/HIL/agents");
  await page.goto("/HIL/issues/HIL-2");
  await expect(page.getByText("Osk is paused.").first()).toBeVisible();

  await page.goto("/HIL/settings");
  await button(page, "Export company…").click();
  await expect(page.getByRole("dialog")).toContainText("3 agents, 1 project, 4 tasks");
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download zip" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("hillside-orchard.zip");
  const archive = path.join(home, download.suggestedFilename());
  await download.saveAs(archive);
  await page.keyboard.press("Escape");

  await button(page, "Hillside Orchard").click();
  await page.getByRole("menuitem", { name: "Import a company" }).click();
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Choose a zip file").click();
  await (await choosing).setFiles(archive);
  await expect(page.getByLabel("Company name")).toHaveValue("Hillside Orchard 2");
  await page.getByRole("radio", { name: "Let them work" }).check();
  await button(page, "Import company").click();
  await expect(page).toHaveURL("/HILA/agents");
  await page.goto("/HILA/issues/HILA-2");
  await expect(page.getByText("pressed 20 kg").first()).toBeVisible();
});
