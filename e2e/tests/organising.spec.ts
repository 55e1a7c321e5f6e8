import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures";
import { button, picker } from "../support/screens";

const rows = (page: Page) => page.getByRole("list", { name: "Tasks" }).getByRole("link");
const cards = (page: Page, column: string) => page.getByRole("region", { name: column }).getByRole("link");
const selected = (page: Page) => page.getByRole("region", { name: "Selected tasks" });

test("tasks are labelled, changed together and filtered", async ({ page, company }) => {
  for (const title of ["Survey the coast", "Bind the atlas", "Ink the rivers"]) await company.task(title);
  await page.goto("/LAN/issues/LAN-1");
  await button(page, "Add a label").click();
  await page.keyboard.type("Field");
  await button(page, "Create “Field”").click();
  await picker(page, "Labels").click();
  await button(page, "Manage labels…").click();
  await page.getByLabel("Name of Field").fill("Outdoors");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Name of Outdoors")).toBeVisible();

  await page.goto("/LAN/issues");
  await page.getByRole("checkbox", { name: "Select LAN-1" }).click();
  await rows(page)
    .filter({ hasText: "rivers" })
    .click({ modifiers: ["Shift"] });
  await expect(selected(page)).toContainText("2 selected");
  await selected(page).getByRole("button", { name: "Labels" }).click();
  await button(page, "Outdoors").click();
  await expect(rows(page).filter({ hasText: "Outdoors" })).toHaveCount(2);
  await page.keyboard.press("s");
  await button(page, "In progress").click();
  await expect(selected(page).getByRole("alert")).toContainText("Nothing was changed, because of LAN-1");
  await page.keyboard.press("p");
  await button(page, "High").click();
  await expect(selected(page)).toBeHidden();

  await button(page, "Filter by Priority").click();
  await button(page, "High").click();
  await button(page, "Filter by Label").click();
  await button(page, "Outdoors").click();
  await page.getByLabel("Filter tasks").fill("the riv");
  await expect(rows(page)).toHaveText([/Ink the rivers/]);
  await page.reload();
  await expect(rows(page)).toHaveText([/Ink the rivers/]);
  await button(page, "Clear").click();
  await expect(rows(page)).toHaveCount(3);
});

test("cards move by dragging and from the keyboard", async ({ page, company }) => {
  const noor = await company.shell("Noor", "sleep 600");
  await company.task("Survey the coast", { assigneeAgentId: noor.id, status: "backlog" });
  await company.task("Ink the rivers", { priority: "low", assigneeUserId: "local-board", status: "backlog" });
  await Promise.all(Array.from({ length: 60 }, (_, number) => company.task(`Sheet ${number}`, { status: "todo" })));
  await page.goto("/LAN/issues");
  await button(page, "Show as a board").click();

  await cards(page, "Backlog")
    .first()
    .dragTo(page.getByRole("region", { name: "To do" }));
  await expect(cards(page, "In progress")).toHaveText([/Survey the coast.*Working/]);

  await cards(page, "Backlog").first().focus();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(cards(page, "To do").filter({ hasText: "Ink the rivers" })).toBeFocused();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(cards(page, "In progress").filter({ hasText: "Ink the rivers" })).toBeFocused();
});

test("the palette leads to a comment and to a document", async ({ page, company, app }) => {
  const { id } = await company.task("Name the lake", { initialPlan: `${"Walk on.\n\n".repeat(60)}湖の地図を描く` });
  await app.call("POST", `/issues/${id}/comments`, { body: "Ask at the Café <b>Zoë</b>." });
  await page.goto("/LAN/issues");
  await expect(rows(page)).toHaveCount(1);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type('"cafe b zo');
  await expect(page.getByRole("option").locator("mark")).toHaveText("Café <b>Zoë");
  await page.keyboard.press("Enter");
  await expect(page.locator("[aria-current=location]").getByText("Ask at the Café")).toBeInViewport();

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("地図");
  await page.getByRole("option").filter({ hasText: "地図" }).click();
  await expect(page.getByText("湖の地図を描く")).toBeInViewport();
});
