import { readFile } from "node:fs/promises";
import { audit, auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { button, commentBy, goTo, waitNotice } from "../support/screens";

/** Reports two costs of 30 cents and then finishes, unless a budget has ended its run by then. */
const SPENDER = `
call() { curl -fsS -X "$1" "$PAPERCLIP_API_URL/api/$2" -H "Authorization: Bearer $PAPERCLIP_API_KEY" -d "$3" -H 'Content-Type: application/json'; }
cost='{"agentId":"'$PAPERCLIP_AGENT_ID'","provider":"acme","model":"=large","costCents":30,"occurredAt":"'$(date -u +%FT%TZ)'"}'
for _ in 1 2; do call POST "companies/$PAPERCLIP_COMPANY_ID/cost-events" "$cost"; done
call PATCH "issues/$PAPERCLIP_TASK_ID" '{"status":"done","comment":"It is printed."}'`;

test("set-up proposes a budget", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByLabel("Monthly budget")).toHaveValue("50");
  await page.getByLabel("Company name").fill("Lantern Maps");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/LAN\/setup/);
  await page.goto("/LAN/costs");
  await expect(page.getByRole("region", { name: "Budgets" })).toContainText("$0.00 of $50.00");
});

test("a budget stops an agent, is raised in the inbox, and its spend is charted and exported", async ({
  page,
  company,
}) => {
  const { id } = await company.shell("Noor", SPENDER);
  await page.goto("/LAN/issues");
  await goTo(page, "Costs");
  await button(page, "Add a budget").click();
  await page.getByLabel("For", { exact: true }).selectOption({ label: "Noor" });
  await page.getByLabel("Limit, in dollars").fill("0.5");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Budgets" })).toContainText("$0.00 of $0.50");

  await company.task("Print the map", { assigneeAgentId: id });
  await expect(page.getByText("Noor has used up its monthly budget")).toBeVisible();
  await auditNarrow(page, "costs with a stop");
  await page.getByRole("table", { name: "Spend by task" }).getByRole("link").click();
  await expect(waitNotice(page)).toContainText("Noor has used $0.60 of $0.50 this month.");
  await page.goto("/LAN/inbox");
  await page.getByLabel("Monthly budget").fill("1.4");
  await button(page, "Raise the budget").click();
  await expect(page.getByLabel("Monthly budget")).toBeHidden();
  await page.goto("/LAN/issues/LAN-1");
  await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();

  await goTo(page, "Costs");
  await expect(page.getByText("Noor has used 85% of its monthly budget")).toBeVisible();
  await button(page, "Dismiss").click();
  await expect(page.getByText("Noor has used 85%")).toBeHidden();
  await expect(page.getByRole("slider", { name: "Spend by day" })).toHaveAttribute("aria-valuetext", /\$1\.20$/);
  await audit(page, "costs");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "CSV by model" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("acme,'=large,1.200000000,");
  await page.getByLabel("Period").selectOption({ label: "Last month" });
  await expect(page.getByText("Nothing was used in this period.")).toBeVisible();
});
