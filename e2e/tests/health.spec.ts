import { readFile } from "node:fs/promises";
import { audit } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { button } from "../support/screens";

test("the Health tab finds a problem, sees it fixed, keeps a setting and saves a bundle", async ({
  page,
  app,
  company,
}) => {
  await company.connect("anthropic");
  const agent = await company.post("agents", {
    name: "Noor",
    adapterType: "process",
    adapterConfig: { command: "/nowhere/tool" },
  });
  await page.goto("/LAN/settings");
  await page.getByRole("tab", { name: "Health" }).click();
  const checks = page.getByRole("region", { name: "Checks" });
  await expect(checks.getByRole("listitem").first()).toContainText("“/nowhere/tool” for “Noor”");
  await expect(checks.getByText("Anthropic accepts its key.")).toBeVisible();
  await expect(page.getByRole("region", { name: "Storage" }).getByText("Database")).toBeVisible();
  await audit(page, "health");

  await app.call("PATCH", `/agents/${agent.id}`, { adapterConfig: { command: "/bin/sh" } });
  await button(page, "Check again").click();
  await expect(checks.getByText("Found for 1 agent.")).toBeVisible();
  await expect(checks.getByRole("img", { name: "Failed" })).toHaveCount(0);

  await page.getByLabel("Keep run logs").selectOption("For 30 days");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByText("Not saved yet")).toBeHidden();
  await page.reload();
  await expect(page.getByLabel("Keep run logs")).toHaveValue("30");

  const saving = page.waitForEvent("download");
  await page.getByRole("link", { name: "Save support bundle" }).click();
  const bundle = await saving;
  expect(bundle.suggestedFilename()).toMatch(/^paperclip-support-.*\.zip$/);
  expect(await readFile(await bundle.path(), "latin1")).toContain("doctor.json");
});
