import { expect, test } from "../support/fixtures";
import { button, commentBy, composer, goTo, picker, status, transcript } from "../support/screens";

test("the new-task dialog has the names that Paperclip's clients use", async ({ page, company }) => {
  await company.shell("Noor", "echo Under way; sleep 600");
  await page.goto("/LAN/issues");
  await page.getByRole("navigation").getByRole("button", { name: "New Task", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByPlaceholder("Task title").fill("Choose the colours");
  await dialog.getByRole("textbox", { name: "editable markdown" }).fill("Two at **most**.");
  await dialog.getByRole("button", { name: "Assignee", exact: true }).click();
  await page.getByPlaceholder("Search assignees...").fill("Noor");
  await button(page, "Noor").click();
  await button(page, "No project").click();
  await dialog.getByRole("button", { name: "Create Task" }).click();
  await expect(dialog).toBeHidden();
  await expect(transcript(page)).toContainText("Under way");
});

test("a task that is begun on a project's page starts in it, and is sent from the keyboard after a choice", async ({
  page,
  app,
  company,
}) => {
  await company.shell("Noor", "true");
  const atlas = await app.call("POST", `/companies/${company.id}/projects`, { name: "Atlas" });
  await app.call("POST", `/companies/${company.id}/projects`, { name: "Globe" });
  await page.goto(`/LAN/projects/${atlas.id}`);
  await expect(page.getByText("Nothing is open in this project.")).toBeVisible();
  await page.keyboard.press("c");
  await page.getByPlaceholder("Task title").fill("Draw the legend");
  await expect(picker(page, "Project")).toContainText("Atlas");
  await button(page, "Assignee").click();
  await page.getByPlaceholder("Search assignees...").fill("Noor");
  await page.keyboard.press("Enter");
  // The list of projects has opened by itself.
  await button(page, "Globe").click();
  await expect(picker(page, "Project")).toBeFocused();
  await page.getByRole("heading", { name: "New task" }).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page).toHaveURL("/LAN/issues/LAN-1");
  await expect(picker(page, "Project")).toContainText("Globe");
});

test("a task is edited in place", async ({ page, company, home }) => {
  await company.task("Draft");
  await company.task("Order the paper");
  await page.goto("/LAN/issues/LAN-1");

  await button(page, "Edit the title").click();
  await page.getByLabel("Title", { exact: true }).fill("Print the map");
  await page.keyboard.press("Enter");
  await button(page, "Add a description…").click();
  await page.getByLabel("Description", { exact: true }).fill("A3, folded twice.");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(button(page, "Edit the description")).toBeFocused();

  await page.keyboard.press("p");
  await page.keyboard.type("hi");
  await page.keyboard.press("Enter");
  await picker(page, "Project").click();
  await button(page, "New project…").click();
  await page.getByLabel("Project name").fill("Atlas");
  await page.getByLabel("Folder").fill(home);
  await button(page, "Create project").click();
  await button(page, "Add a blocker").click();
  await button(page, "LAN-2 Order the paper").click();
  await button(page, "Add subtask").click();
  await page.getByPlaceholder("Task title").fill("Check the proof");
  await button(page, "Create Task").click();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "légende.txt", mimeType: "text/plain", buffer: Buffer.from("North") });
  await expect(page.getByRole("link", { name: /légende\.txt/ })).toBeVisible();

  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Print the map");
  await expect(page.getByText("A3, folded twice.")).toBeVisible();
  await expect(button(page, "Priority: High")).toBeVisible();
  await expect(button(page, "Project: Atlas")).toBeVisible();
  await expect(button(page, "Stop waiting for LAN-2")).toBeVisible();
  await expect(page.getByRole("region", { name: "Subtasks" })).toContainText("Check the proof");

  await status(page).click();
  await button(page, "Cancelled").click();
  await goTo(page, "Activity");
  await expect(page.getByText("You marked Print the map as cancelled")).toBeVisible();
});

test("a mention wakes the agent that it names", async ({ page, company }) => {
  await company.shell("Ida Berg", "echo I was called; sleep 600");
  await company.task("Name the lake");
  await page.goto("/LAN/issues/LAN-1");
  await composer(page).pressSequentially("Ask @id");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(commentBy(page, "You", "Ask @Ida Berg")).toBeVisible();
  await expect(transcript(page)).toContainText("I was called");
});

test("drafts survive a reload", async ({ page, company }) => {
  await company.task("Name the lake");
  await page.goto("/LAN/issues/LAN-1");
  await composer(page).fill("Half a comment");
  await button(page, "New Task").click();
  await page.getByPlaceholder("Task title").fill("Half a task");

  await page.reload();
  await expect(composer(page)).toHaveValue("Half a comment");
  await page.keyboard.press("c");
  await expect(page.getByPlaceholder("Task title")).toHaveValue("Half a task");
});

test("a long list is drawn in part, and works from the keyboard", async ({ page, company }) => {
  for (let number = 1; number <= 150; number++) await company.task(`Sheet ${number} of the atlas`);
  await page.goto("/LAN/issues");
  const rows = page.getByRole("list", { name: "Tasks" }).getByRole("link");
  await expect(rows.first()).toContainText("Sheet 150");
  expect(await rows.count()).toBeLessThan(50);

  await page.keyboard.press("End");
  await page.keyboard.press("k");
  await expect(rows.filter({ hasText: "Sheet 2 of" })).toBeFocused();
  await page.keyboard.press("/");
  await page.keyboard.type("77 of");
  await expect(rows).toHaveCount(1);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/LAN/issues/LAN-77");

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("sheet 99");
  await expect(page.getByRole("option")).toHaveText([/Sheet 99/]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/LAN/issues/LAN-99");
});
