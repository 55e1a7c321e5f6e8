import { fileURLToPath } from "node:url";
import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { button, goTo, transcript } from "../support/screens";

const AGENT = fileURLToPath(new URL("../support/asking-agent.mjs", import.meta.url));

test("an ACP program is hired to ask first, and is answered in its task and in the inbox", async ({
  page,
  app,
  company,
}) => {
  await page.goto("/LAN/new-agent");
  await page.getByLabel("Agent name").fill("Ida");
  await page.getByRole("radio", { name: "Another program" }).check();
  await page.getByRole("textbox", { name: "Command" }).fill(process.execPath);
  await page.getByLabel("Arguments").fill(AGENT);
  // The sandbox would hide the program's script.
  await page.getByLabel("Where it runs").selectOption("This computer, with no sandbox (the default)");
  await page.getByRole("radio", { name: "Ask me first" }).check();
  await button(page, "Agree and hire").click();
  await expect(page).toHaveURL("/LAN/agents/ida");
  const { id } = await app.call("GET", `/agents/ida?companyId=${company.id}`);
  await company.task("Print the map", { assigneeAgentId: id });

  await goTo(page, "Overview");
  await expect(page.getByRole("region", { name: "Being worked on" })).toContainText("Needs permission");
  await goTo(page, "Tasks");
  await page.getByRole("link", { name: /Print the map.*Needs permission/ }).click();
  const command = page.getByRole("region", { name: /asks to run a command/ }).getByRole("figure");
  await expect(command).toHaveText("make maps");
  await expect(page.getByText("is waiting for you")).toBeVisible();
  await button(page, "Always allow this exact command").dblclick();

  await expect(page.getByRole("region", { name: /asks to edit a file/ })).toContainText("+Pier");
  await page
    .getByRole("navigation")
    .getByRole("link", { name: /^Inbox\s*1/ })
    .click();
  await expect(page.getByRole("list", { name: "Waiting for you" })).toContainText("legend.txt");
  await auditNarrow(page, "a permission request in the inbox");
  await button(page, "Allow once").press("Enter");
  await expect(page.getByText(/asks to run “make ⟨U\+202E⟩clean”/)).toBeAttached();

  await page.goto("/LAN/issues/LAN-1");
  await expect(command).toHaveText("make U+202Eclean");
  await button(page, "Deny").click();
  await expect(page.getByRole("article", { name: "Comment by Ida" })).toContainText("I was told yes, yes, yes, no.");
  await page.reload();
  await page.getByRole("button", { name: /Ida worked/ }).click();
  await transcript(page).getByRole("button", { name: /^Edit/ }).click();
  await expect(transcript(page)).toContainText("+Pier");

  await page.goto("/LAN/agents/ida?tab=settings");
  const allowed = page.getByRole("region", { name: "Always allowed" });
  await expect(allowed).toContainText("make maps");
  await allowed.getByRole("button", { name: "Remove" }).click();
  await expect(allowed).toContainText("Nothing yet");
});
