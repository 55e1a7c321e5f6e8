import { symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { script } from "../support/model";
import { built } from "../support/programs";
import { button, commentBy } from "../support/screens";

test.describe("with no keychain and no key", () => {
  test.use({ hasKeychain: false });

  test("a newcomer watches the trial, fixes its card and leaves to set up a company", async ({ page }) => {
    const guide = page.getByRole("region", { name: "Trial" });
    await page.goto("/");
    await button(page, "Try it without a key").click();
    await expect(guide).toContainText("Simulated");
    await expect(guide).toContainText("Your turn", { timeout: 90_000 });

    await button(page, "Fix connection").click();
    await button(page, "Step 5 of 5").click();
    await expect(guide.getByRole("img", { name: "Done" })).toHaveCount(4);
    await auditNarrow(page, "the trial’s card");
    await button(page, "Use the sample key").click();
    await expect(page.getByRole("article", { name: "Comment by Reviewer" })).toBeVisible();
    await expect(guide).toContainText("That’s the whole story.");
    await auditNarrow(page, "the trial’s end");

    await page.goto("/");
    await page.getByRole("link", { name: "Open the last trial" }).click();
    await button(page, "Set up my own company").click();
    await expect(page.getByRole("heading", { name: "Name your company" })).toBeVisible();
    await expect(page.getByRole("link", { name: "Open the last trial" })).toBeHidden();
  });
});

test.describe("with no agent programs", () => {
  test.use({ programs: "none" });

  test("an install fails, is tried again with progress, and resumes the task that waited", async ({
    page,
    home,
    company,
  }) => {
    await company.connect("openai");
    const { id } = await company.codex("Noor");
    await company.task("Print the map", { assigneeAgentId: id, description: script("finish It is printed.") });
    await page.goto("/LAN/issues/LAN-1");
    await expect(button(page, "Install Codex")).toBeVisible();
    await auditNarrow(page, "a task without its program");

    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.type("without a key");
    await page.keyboard.press("Enter");
    await expect(button(page, "Start the trial")).toBeDisabled();
    await button(page, "Install Codex").click();
    await expect(page.getByRole("alert")).toContainText("could not reach its registry");
    await auditNarrow(page, "a failed install");

    await symlink(built(".tools/agents/node_modules/.bin"), path.join(home, "registry"));
    await button(page, "Try installing Codex again").click();
    await expect(page.getByText(/^30\.0 MB of about/)).toBeVisible();
    await page.goBack();
    await expect(page.getByRole("progressbar", { name: "Installing Codex" })).toBeVisible();
    await auditNarrow(page, "an install under way");
    await writeFile(path.join(home, "downloaded"), "");
    await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();
  });
});
