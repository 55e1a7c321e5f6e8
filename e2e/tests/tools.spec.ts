import { expect, test } from "../support/fixtures";
import { goTo } from "../support/screens";

test("the native runner's tools are turned off for a company, and for all", async ({ page, company }) => {
  await company.task("Print the map", {});
  const hiring = page.getByRole("switch", { name: "Hire agents" });
  const useApi = page.getByRole("switch", { name: "Use the API" });
  await page.goto("/LAN/settings");
  await hiring.click();
  await expect(hiring).not.toBeChecked();

  await page.getByRole("tab", { name: "App" }).click();
  await expect(page.getByText("may do in any company")).toBeVisible();
  await expect(hiring).toBeChecked();
  await useApi.press("Space");
  await expect(useApi).not.toBeChecked();

  await page.getByRole("tab", { name: "Company" }).click();
  await expect(useApi).toBeDisabled();
  await expect(useApi).toHaveAccessibleDescription(/Off for every company/);
  await goTo(page, "Activity");
  await expect(page.getByText("turned hiring off for the native runner")).toBeVisible();
});
