import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { KEY, script } from "../support/model";
import { button, card, chooseKey, commentBy, connect, pageMemory, repair, waitNotice } from "../support/screens";

const description = script("finish It is printed.");

test("cancelling, a wrong key, a double click and a second window end in one account and one run", async ({
  page,
  context,
  company,
}) => {
  const { id } = await company.codex("Noor");
  await company.task("Print the map", { assigneeAgentId: id, description });
  const second = await context.newPage();
  for (const window of [second, page]) {
    await window.goto("/LAN/issues/LAN-1");
    await button(window, "Fix connection").click();
    await chooseKey(window);
  }
  const field = page.getByPlaceholder("Enter API key here");

  await field.fill(KEY);
  await button(page, "Cancel").click();
  await expect(repair(page)).toHaveCount(0);
  await expect(button(page, "Fix connection")).toBeFocused();
  await page.keyboard.press("Enter");
  await chooseKey(page);
  await expect(field).toHaveValue("");

  const wrongKey = "sk-made-up-and-not-accepted-anywhere";
  await connect(page, wrongKey);
  await expect(repair(page).getByRole("alert")).toContainText(/refused|did not accept/);
  await expect(field).toBeFocused();
  expect(await pageMemory(page)).not.toContain(wrongKey);
  await auditNarrow(page, "a wrong key");

  await field.fill(KEY);
  await button(page, "Connect").dblclick();
  for (const window of [second, page]) {
    await expect(card(window)).toHaveCount(0);
    await expect(window.getByText("OpenAI account connected")).toHaveCount(1);
    await expect(commentBy(window, "Noor", "It is printed.")).toBeVisible();
    await expect(window.getByRole("article", { name: "Run by Noor" })).toHaveCount(1);
    expect(await pageMemory(window)).not.toContain(KEY);
  }
  await page.goto("/LAN/accounts");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(1);
});

test("a card is declined, asked for again, and withdrawn with its task", async ({ page, app, company }) => {
  const { id } = await company.claude("Noor");
  await company.task("Print the map", { assigneeAgentId: id });
  await page.goto("/LAN/issues/LAN-1");
  await button(page, "Not now").click();
  await expect(page.getByText("Connection declined")).toBeVisible();
  await auditNarrow(page, "a declined card");
  await button(page, "Ask me again").click();
  await button(page, "Fix connection").click();

  await app.call("PATCH", "/issues/LAN-1", { status: "cancelled" });
  await expect(page.getByText("Connection request withdrawn")).toBeVisible();
  await expect(card(page)).toHaveCount(0);
});

test("an empty balance offers another try, and a refused key a new one", async ({ page, company, model }) => {
  await company.connect("openai");
  const { id } = await company.codex("Noor");
  await model.failNext(402);
  await company.task("Print the map", { assigneeAgentId: id, description });
  await page.goto("/LAN/issues/LAN-1");
  await expect(card(page)).toContainText("The balance of “Studio” is empty.");
  await button(page, "Fix connection").click();
  await auditNarrow(page, "an empty balance");
  await button(page, "Try again").click();
  await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();

  const newKey = "sk-made-up-to-replace-the-first-9Z4k";
  await model.accept(newKey);
  await company.task("Print it again", { assigneeAgentId: id, description });
  await page.goto("/LAN/issues/LAN-2");
  await expect(card(page)).toContainText("no longer accepts the key of “Studio”");
  await button(page, "Fix connection").click();
  await auditNarrow(page, "a refused key");
  await button(page, "Replace the key").click();
  await connect(page, newKey);
  await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();
  await page.goto("/LAN/accounts");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Studio.*Connected.*ending in 9Z4k/]);
});

test("a budget that stops a task is raised in place", async ({ page, company }) => {
  await company.connect("openai");
  const { id } = await company.codex("Noor");
  await page.goto("/LAN/settings");
  await page.getByLabel("Monthly budget").fill("0.01");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Not saved yet")).toBeHidden();

  await company.task("Print the map", {
    assigneeAgentId: id,
    description: script("run true", "run true", "run true", "finish It is printed."),
  });
  await page.goto("/LAN/issues/LAN-1");
  await waitNotice(page).getByLabel("Monthly budget").fill("5");
  await auditNarrow(page, "a budget that was reached");
  await button(page, "Raise the budget").click();
  await expect(commentBy(page, "Noor", "It is printed.")).toBeVisible();
});
