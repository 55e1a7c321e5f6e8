import { post } from "../support/agent";
import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { script } from "../support/model";
import { button, goTo } from "../support/screens";

test("hires wait for the board, which answers in the task or on the agent’s page", async ({ page, company }) => {
  await company.connect("openai");
  const { id } = await company.codex("Noor");
  await page.goto("/LAN/settings");
  await page.getByRole("radio", { name: "Hires need my approval" }).check();
  await page.getByRole("region", { name: "Hiring and spending" }).getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Not saved yet")).toBeHidden();

  const hire = (name: string) => `run ${post("agent-hires", { name, adapterType: "codex_local", reportsTo: id })}`;
  await company.task("Build a team", { assigneeAgentId: id, description: script(hire("Ida"), hire("Omar")) });
  await page.goto("/LAN/issues/LAN-1");
  await expect(page.getByText("Noor asks for your approval to hire")).toHaveCount(2);
  await auditNarrow(page, "approvals in a task");

  await goTo(page, "Org chart");
  await page.getByRole("treeitem", { name: /Omar.*Awaiting approval/ }).click();
  await expect(page.getByText("your approval to hire")).toHaveText([/Omar/]);
  await auditNarrow(page, "a pending agent");
  // Answering wakes the manager, which would play its script again.
  await button(page, "Pause everything").click();
  await button(page, "Decline").click();
  await expect(page.getByText("Terminated")).toBeVisible();

  await page.goto("/LAN/issues/LAN-1");
  await button(page, "Approve").click();
  await expect(page.getByText("You declined approval to hire Omar")).toBeVisible();
  await expect(page.getByText("You gave approval to hire Ida")).toBeVisible();
  await expect(page.getByRole("navigation").getByRole("link", { name: "Ida" })).toBeVisible();
});

test("a choice that has the focus shows a ring, however it got it", async ({ page, company }) => {
  await company.connect("anthropic");
  await page.goto("/LAN/new-agent");
  // In Chromium a click leaves a radio button as an arrow key does in WebKit: focused, but not :focus-visible.
  const careful = page.getByRole("radio", { name: "Be more careful" });
  await careful.click();
  await expect(careful).toHaveCSS("outline-style", "solid");
});

test("an org chart of 100 agents, wide and deep, is searched and folded from the keyboard", async ({
  page,
  company,
}) => {
  const hire = async (name: string, reportsTo?: string) =>
    (await company.post("agents", { name, reportsTo, adapterType: "codex_local" })).id;
  const chief = await hire("Noor");
  let manager = chief;
  for (let level = 2; level <= 20; level++) manager = await hire(`Deputy ${level}`, manager);
  await hire("Zoë", manager);
  await hire(`地図の凡例 ${"Donaudampfschifffahrt".repeat(3)}`, chief);
  await hire("ليلى الخرائطية", chief);
  for (let number = 1; number <= 77; number++) await hire(`Surveyor ${number}`, chief);

  const rows = page.getByRole("treeitem");
  await page.goto("/LAN/org");
  await expect(rows).toHaveCount(100);
  await auditNarrow(page, "a large org chart");

  await page.getByLabel("Find an agent").press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await expect(rows.nth(1)).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(rows).toHaveCount(81);
  await page.keyboard.press("ArrowLeft");
  await expect(rows.first()).toBeFocused();

  await page.getByLabel("Find an agent").fill("zoe");
  await page.keyboard.press("Enter");
  await expect(rows.last()).toContainText("Under Deputy 20 · level 21");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Zoë", exact: true })).toBeVisible();
});
