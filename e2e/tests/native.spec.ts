import { expect, test } from "../support/fixtures";
import { script } from "../support/model";
import { button, commentBy, status, transcript } from "../support/screens";

test("native Codex asks before each command, and its transcript outlasts a restart", async ({ page, app, company }) => {
  await company.connect("openai");
  await page.goto("/LAN/new-agent");
  await page.getByLabel("Agent name").fill("Ida");
  await page.getByRole("radio", { name: "Codex" }).check();
  await page.getByRole("checkbox", { name: /native runner/ }).check();
  await page.getByRole("radio", { name: "Ask me first" }).check();
  await button(page, "Agree and hire").click();
  await expect(page).toHaveURL("/LAN/agents/ida");
  const { id } = await app.call("GET", `/agents/ida?companyId=${company.id}`);
  const description = script("run expr 6 \\* 7", "run touch refused", "finish The sum is made.");
  await company.task("Do the sum", { assigneeAgentId: id, description });

  await page.goto("/LAN/issues/LAN-1");
  const asked = page.getByRole("region", { name: /asks to run a command/ });
  const step = (name: RegExp) => transcript(page).getByRole("button", { name });
  await expect(asked).toContainText("expr 6");
  await expect(step(/expr 6/)).toContainText("Needs permission");
  await button(page, "Allow once").click();
  await expect(asked).toContainText("touch refused");
  await button(page, "Deny").click();
  await expect(commentBy(page, "Ida", "Done.")).toBeVisible();
  await expect(status(page)).toHaveText("Done");

  await app.stop();
  await app.start();
  await page.reload();
  await page.getByRole("button", { name: /Ida worked/ }).click();
  await expect(step(/touch refused/)).toContainText("Denied");
  await step(/expr 6.*\ds succeeded/).click();
  await expect(transcript(page).getByText("42", { exact: true })).toBeVisible();
});
