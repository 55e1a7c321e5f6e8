import { post } from "../support/agent";
import { expect, test } from "../support/fixtures";
import { button } from "../support/screens";

test("runaway work is ended from the inbox, and its agent and company are then deleted", async ({
  page,
  app,
  company,
}) => {
  await app.call("PATCH", "/instance", { maxUnattendedRuns: 1 });
  const more = { title: "More", parentId: "$PAPERCLIP_TASK_ID", assigneeAgentId: "$PAPERCLIP_AGENT_ID" };
  const noor = await company.shell("Noor", post("issues", more));
  await company.task("Plan the atlas", { assigneeAgentId: noor.id });

  await page.goto("/LAN/inbox");
  await expect(page.getByRole("paragraph").filter({ hasText: "2 tasks in a row" })).toBeVisible();
  await button(page, "End it here").click();
  await expect(page.getByRole("main")).toContainText("You ended work that agents kept going.");

  await page.goto("/LAN/agents/noor");
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  await button(page, "Delete for good").click();
  await expect(page).toHaveURL(/\/LAN\/agents$/);

  await page.goto("/LAN/settings");
  await button(page, "Archive company").click();
  await expect(page.getByText("This company is archived")).toBeVisible();
  await button(page, "Delete company…").click();
  await page.getByLabel("Type LAN to confirm").fill("lan");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Name your company")).toBeVisible();
});
