import { post } from "../support/agent";
import { expect, test } from "../support/fixtures";
import { script } from "../support/model";
import { button, commentBy, composer, goTo, status, transcript, waitNotice } from "../support/screens";

test.describe("with an agent in the middle of a task", () => {
  test.beforeEach(async ({ page, company, model }) => {
    await company.connect("anthropic");
    const { id } = await company.claude("Noor");
    await company.task("Survey the hill", {
      assigneeAgentId: id,
      description: script("hold survey", "finish It is surveyed."),
    });
    await page.goto("/LAN/issues/LAN-1");
    await model.held("survey");
  });

  test("Stop ends the run, and Retry finishes the task", async ({ page, model }) => {
    await button(page, "Stop").click();
    await expect(page.getByText("Noor was stopped")).toBeVisible();
    await model.release("survey");
    await waitNotice(page).getByRole("button", { name: "Retry" }).click();
    await expect(commentBy(page, "Noor", "It is surveyed.")).toBeVisible();
    await expect(waitNotice(page)).toBeHidden();
  });

  test("a message can interrupt it", async ({ page }) => {
    await composer(page).fill(script("finish I took the valley instead."));
    await button(page, "Interrupt and send").click();
    await expect(commentBy(page, "Noor", "I took the valley instead.")).toBeVisible();
    await expect(page.getByRole("article", { name: "Run by Noor" })).toHaveCount(2);
    await expect(composer(page)).toHaveValue("");
  });

  test("pausing everything stops it until the user resumes", async ({ page, model }) => {
    await button(page, "Pause everything").click();
    await expect(page.getByText("No agent works until you resume.")).toBeVisible();
    await expect(button(page, "Stop")).toBeHidden();
    await model.release("survey");
    await goTo(page, "Tasks");
    const row = page.getByRole("link", { name: /Survey the hill/ });
    await expect(row).toContainText("Paused");
    await button(page, "Resume").click();
    await expect(row.getByRole("img", { name: "Done" })).toBeVisible();
  });
});

test("a task that failed on a wrong program path resumes once the path is cleared", async ({ page, company, home }) => {
  await company.connect("anthropic");
  const { id } = await company.claude("Noor", { command: `${home}/no such program` });
  await company.task("Fold the map", { assigneeAgentId: id });
  await page.goto("/LAN/issues/LAN-1");
  await expect(waitNotice(page)).toContainText("no such program");
  await page.getByRole("link", { name: "Agent settings" }).click();
  await page.getByLabel("Program path").clear();
  await button(page, "Save").click();
  await expect(page.getByText("Not saved yet")).toBeHidden();
  await page.goBack();
  await expect(status(page)).toHaveText("Done");
});

test("a hire that needs approval is answered in the task", async ({ page, company }) => {
  const hire = { name: "Ida", adapterType: "process", adapterConfig: { command: "/usr/bin/true" } };
  const { id } = await company.shell("Noor", `${post("agent-hires", hire)}; echo "I have asked."; sleep 600`);
  await company.task("Hire an editor", { assigneeAgentId: id });
  await page.goto("/LAN/issues/LAN-1");
  await expect(transcript(page)).toContainText("I have asked.");
  await expect(page.getByText("Noor asks for your approval to hire Ida")).toBeVisible();
  await expect(page.getByText("/usr/bin/true")).toBeVisible();
  await button(page, "Approve").click();
  await expect(page.getByText("You gave approval to hire Ida")).toBeVisible();
  await expect(page.getByRole("navigation").getByRole("link", { name: "Ida" })).toBeVisible();
});
