import { symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { built } from "../support/programs";
import { button } from "../support/screens";

test.describe("with no keychain and no key", () => {
  test.use({ hasKeychain: false });

  test("a newcomer watches the trial, fixes its card and leaves to set up a company", async ({ page }) => {
    const guide = page.getByRole("region", { name: "Trial" });
    await page.goto("/");
    await button(page, "Try it without a key").click();
    await expect(guide).toContainText("Simulated");
    await expect(guide).toContainText("Your turn", { timeout: 90_000 });

    await button(page, "Fix connection").click();
    await expect(guide.getByRole("img", { name: "Done" })).toHaveCount(4);
    await auditNarrow(page, "the trial’s card");
    await button(page, "Use the sample key").click();
    await expect(page.getByRole("article", { name: "Comment by Reviewer" })).toBeVisible();
    await expect(guide).toContainText("That’s the whole story.");
    await auditNarrow(page, "the trial’s end");

    await page.goto("/");
    await page.getByRole("link", { name: "Open the last trial" }).click();
    await button(page, "Set up my company").click();
    await expect(page.getByRole("heading", { name: "Name your company" })).toBeVisible();
    await expect(page.getByRole("link", { name: "Open the last trial" })).toBeHidden();
  });
});

test("a missing program’s install fails, and is then tried again with progress", async ({
  page,
  app,
  home,
  company: _,
}) => {
  // The app also looks in the system's folders, so whatever it did not install itself is hidden from the page.
  await page.route("**/api/instance", async (route) => {
    const instance = await app.call<{ programs: { path: string | null }[] }>("GET", "/instance");
    for (const program of instance.programs) if (!program.path?.startsWith(home)) program.path = null;
    await route.fulfill({ json: instance });
  });
  await page.goto("/LAN/new-agent");
  await page.getByRole("radio", { name: "Codex" }).check();
  await button(page, "Install Codex").click();
  await expect(page.getByRole("alert")).toContainText("could not reach its registry");
  await auditNarrow(page, "a failed install");

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("without a key");
  await page.keyboard.press("Enter");
  await expect(button(page, "Start the trial")).toBeDisabled();
  await symlink(built(".tools/agents/node_modules/.bin"), path.join(home, "registry"));
  await button(page, "Try installing Codex again").click();
  await expect(page.getByText(/^30\.0 MB of about/)).toBeVisible();
  await auditNarrow(page, "an install under way");

  await page.goBack();
  await expect(page.getByRole("progressbar", { name: "Installing Codex" })).toBeVisible();
  await writeFile(path.join(home, "downloaded"), "");
  await expect(page.getByText("Codex wasn’t found")).toBeHidden();
  await page.unrouteAll({ behavior: "wait" });
});
