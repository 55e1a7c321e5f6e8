import { FINISH } from "../support/agent";
import { expect, test } from "../support/fixtures";
import { button, goTo, pageMemory, status } from "../support/screens";

test("a routine is scheduled in words, run by hand and called as a webhook", async ({ page, company }) => {
  await company.shell("Noor", FINISH);
  await page.goto("/LAN/routines");
  await page.getByRole("link", { name: "Set up a routine" }).click();
  await page.getByLabel("Title").fill("Check the {{region}} trails");
  await page.getByLabel("Default for region").fill("northern");
  const words = page.getByRole("status", { name: "The schedule in words" });
  await page.getByLabel("Repeats").selectOption("Every week");
  await button(page, "Fri").click();
  await expect(words).toContainText("Every Monday and Friday at 09:00");
  await page.getByLabel("Repeats").selectOption("Cron expression");
  await page.getByLabel("Expression", { exact: true }).fill("0 25 * * *");
  await expect(words).toContainText("The hour cannot be");
  await page.getByLabel("Expression", { exact: true }).fill("30 7 29 2 *");
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await page.reload();
  await expect(words).toContainText(/On the 29th of February at 07:30.*Feb\s29.*07:30/);
  await button(page, "Create routine").click();

  await button(page, "Run now").click();
  await button(page, "Run").click();
  await expect(page.getByRole("link", { name: /Done.*Check the northern trails/ })).toBeVisible();

  await button(page, "Add").click();
  await page.getByRole("menuitem", { name: "Webhook…" }).click();
  await button(page, "Add webhook").click();
  const shown = (name: string) => page.getByRole("group", { name }).locator("code").innerText();
  const [address, secret] = [await shown("Address"), await shown("Secret")];
  await button(page, "Done").click();
  const call = (token: string) =>
    fetch(address, { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: '{"region": "coastal"}' });
  await call("wrong");
  await expect(page.getByText("The last call was refused")).toBeVisible();
  await call(secret);
  await page.getByRole("link", { name: /Check the coastal trails/ }).click();
  await page.getByRole("link", { name: "A routine" }).click();

  await button(page, "Pause").click();
  await expect(page.getByText("Paused", { exact: true })).toBeVisible();
  expect((await call(secret)).status).toBe(409);
});

test("a task waits for a deleted secret, and goes on when it is given another", async ({ page, company }) => {
  const noor = await company.shell("Noor", `test "$PRINTER" = second-ink-7731 && ${FINISH}`);
  await page.goto("/LAN/agents/noor?tab=settings");
  await button(page, "Add a variable").click();
  await page.getByLabel("Variable", { exact: true }).fill("PRINTER");
  await page.getByLabel("Value").fill("sk-ant-made-up-for-this-test");
  await button(page, "Save variable").click();
  await expect(page.getByRole("alert")).toContainText("under Accounts");
  await page.getByLabel("Value").fill("first-ink-2210");
  await button(page, "Save variable").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await goTo(page, "Settings");
  await expect(page.getByText("Used by Noor as PRINTER")).toBeVisible();
  await button(page, "More about PRINTER").click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  await button(page, "Delete secret").click();
  await expect(page.getByText(/^No secrets/)).toBeVisible();

  const task = await company.task("Print the map", { assigneeAgentId: noor.id });
  await page.goto(`/LAN/issues/${task.identifier}`);
  await button(page, "Choose another").click();
  await page.getByLabel("Value").fill(" second-ink-7731\n");
  await button(page, "Save variable").click();
  await expect(status(page)).toHaveText("Done");
  expect(await pageMemory(page)).not.toMatch(/(first|second)-ink/);
});
