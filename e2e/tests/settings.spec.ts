import { expect, test } from "../support/fixtures";
import { button } from "../support/screens";

test("the cap on runs and a model's price can be changed", async ({ page, company: _ }) => {
  await page.goto("/LAN/settings?tab=app");
  await page.getByLabel("Most runs at once").fill("3");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Not saved yet")).toBeHidden();

  await page.getByRole("button", { name: /^Anthropic/ }).click();
  const row = page.getByRole("row").nth(1);
  await row.getByRole("button").click();
  await page.getByLabel("Output").fill("12.345");
  await button(page, "Save price").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.reload();
  await expect(page.getByLabel("Most runs at once")).toHaveValue("3");
  const overridden = page.getByRole("row").filter({ hasText: "Your price" });
  await expect(overridden).toContainText("12.345");
  await overridden.getByRole("button").click();
  await button(page, "Remove my price").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(overridden).toHaveCount(0);
});

test("a second company is set up and switched from", async ({ page, company }) => {
  await company.shell("Noor", "true");
  await company.task("Name the lake");
  await page.goto("/LAN/issues");
  await button(page, "Lantern Maps").click();
  await page.getByRole("menuitem", { name: "New company" }).click();
  await page.getByLabel("Company name").fill("Harbour Press");
  await button(page, "Continue").click();
  await page.getByRole("link", { name: "Skip for now" }).click();
  await expect(page.getByText("No tasks yet")).toBeVisible();

  await button(page, "Harbour Press").click();
  await page.getByRole("menuitem", { name: "Lantern Maps" }).click();
  await expect(page.getByRole("link", { name: /Name the lake/ })).toBeVisible();
});
