import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { script } from "../support/model";
import { button, card, commentBy, goTo, pageMemory, repair, waitNotice } from "../support/screens";

test.use({ programs: "subscription" });

test("Claude’s sign-in is cancelled, fails, succeeds and is renewed, all in the card", async ({
  page,
  app,
  company,
}) => {
  const { id } = await company.claude("Noor");
  await company.task("Print the map", { assigneeAgentId: id, description: script("finish It is printed.") });
  const link = repair(page).getByRole("link", { name: "Open the sign-in page" });
  async function enter(code: string) {
    await page.getByLabel("Sign-in code").fill(code);
    await button(page, "Finish").click();
  }
  await page.goto("/LAN/issues/LAN-1");
  await button(page, "Fix connection").click();
  await button(page, "Sign in to Claude").click();
  await expect(link).toHaveAttribute("href", /^https:\/\/sign-in\.invalid\/claude/);
  await button(page, "Cancel sign-in").click();

  await button(page, "Sign in to Claude").click();
  await enter("half-a-code");
  await expect(repair(page).getByRole("alert")).toContainText("code");
  await auditNarrow(page, "a sign-in");
  await enter("refused#code");
  await expect(link).toBeHidden();
  await expect(repair(page).getByRole("alert")).toContainText("refused the code");

  await button(page, "Sign in to Claude").click();
  await enter("good-code");
  await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();
  await expect(page.getByRole("article", { name: "Run by Noor" })).toContainText("1.3K tokens");
  await expect(page.getByRole("main")).not.toContainText("$");
  expect(await pageMemory(page)).not.toContain("good-code");

  await company.task("Fold the map", { assigneeAgentId: id, description: script("fail 401") });
  await page.goto("/LAN/issues/LAN-2");
  await button(page, "Fix connection").click();
  await app.call("PATCH", "/issues/LAN-2", { description: script("finish It is folded.") });
  await button(page, "Sign in again").click();
  await enter("good-code");
  await expect(card(page)).toBeHidden();
  await goTo(page, "Accounts");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([
    /Claude subscription.*Connected.*of 3 leases/,
  ]);
});

test("a ChatGPT subscription serves one run at a time, until it is given another lease", async ({
  page,
  home,
  company,
}) => {
  await page.goto("/LAN/accounts");
  await button(page, "Add account").click();
  await page.getByRole("radio", { name: "OpenAI" }).check();
  await button(page, "Sign in to ChatGPT").click();
  await expect(page.getByRole("link", { name: "Open the sign-in page" })).toBeVisible();
  await auditNarrow(page, "a sign-in in a dialog");
  await writeFile(path.join(home, "fake-approval"), "");
  await expect(page.getByRole("dialog")).toBeHidden();

  const [noor, ida] = [await company.codex("Noor"), await company.codex("Ida")];
  await company.task("Survey the hills", { assigneeAgentId: noor.id, description: script("run sleep 600") });
  await expect(page.getByText("1 of 1 lease in use")).toBeVisible();
  await company.task("Print the map", { assigneeAgentId: ida.id, description: script("finish It is printed.") });
  await page.goto("/LAN/issues/LAN-2");
  await expect(waitNotice(page)).toBeVisible();
  await auditNarrow(page, "waiting for a lease");
  await page.getByRole("link", { name: "Change the number of leases" }).click();
  await page.getByRole("button", { name: "Change the leases" }).click();
  await page.getByLabel("Leases", { exact: true }).fill("2");
  await button(page, "Save").click();
  await expect(page.getByText("of 2 leases in use")).toBeVisible();
  await auditNarrow(page, "a subscription’s leases");
  await page.goBack();
  await expect(commentBy(page, "Ida", "It is printed.")).toBeVisible();
});

test("set-up uses the sign-in that is already on this computer", async ({ page, home, company: _ }) => {
  await mkdir(path.join(home, ".claude"));
  await writeFile(path.join(home, ".claude", "fake-login"), "");
  await page.goto("/LAN/setup");
  await expect(page.getByText("Claude Code is already signed in")).toBeVisible();
  await auditNarrow(page, "this computer’s sign-in");
  await button(page, "Use this computer’s sign-in").click();
  await expect(page.getByRole("heading", { name: "Create your first agent" })).toBeVisible();
});
