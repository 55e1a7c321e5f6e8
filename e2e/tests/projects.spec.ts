import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FINISH } from "../support/agent";
import { expect, test } from "../support/fixtures";
import { button, goTo } from "../support/screens";

/** Writes what the latest comment asked for, or else a first draft, and closes its task. */
const DRAUGHTSMAN = `
case "$(cat)" in
  *"resolve the conflicts"*) echo "Both harbours" ;;
  *'On \`map.txt\`, line 1'*) echo "North harbour" ;;
  *) echo "Harbour" ;;
esac > map.txt
${FINISH}`;

test("a project's task is reviewed, sent back, freed of a conflict and merged", async ({
  page,
  app,
  company,
  home,
}) => {
  const folder = join(home, "maps");
  const map = join(folder, "map.txt");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: home },
    }).toString();
  const commit = (content: string) => {
    writeFileSync(map, content);
    git("add", "--all");
    git("commit", "--message=Draw");
  };
  mkdirSync(folder);
  git("init", "--initial-branch=main");
  commit("Coast\n");
  const agent = await company.shell("Ida", DRAUGHTSMAN);

  await page.goto("/LAN/goals");
  await button(page, "Set the first goal").click();
  await page.getByLabel("Title").fill("Map every town");
  await button(page, "Create goal").click();
  await expect(page.getByRole("link", { name: /Map every town/ })).toBeVisible();

  await goTo(page, "Projects");
  await button(page, "Start a project").click();
  await page.getByLabel("Project name").fill("Atlas");
  await page.getByLabel("Folder").fill(folder);
  await expect(page.getByRole("radio", { name: "Each on its own branch" })).toBeChecked();
  await button(page, "Create project").click();
  await page.getByRole("tab", { name: "Settings" }).click();
  await page.getByRole("checkbox", { name: "Map every town" }).check();
  const dropped = await company.post("goals", { title: "Map the moon" });
  await page.getByRole("checkbox", { name: "Map the moon" }).check();
  await app.call("DELETE", `/goals/${dropped.id}`);
  await expect(page.getByRole("checkbox", { name: "Map the moon" })).toBeHidden();
  await button(page, "Save").click();
  await expect(page.getByRole("link", { name: "Map every town" })).toBeVisible();

  const projectId = new URL(page.url()).pathname.split("/").at(-1);
  await page.getByRole("tab", { name: "Tasks" }).click();
  await company.task("Draw the harbour", { assigneeAgentId: agent.id, projectId });
  await page.getByRole("region", { name: "Not merged yet" }).getByRole("link").click();
  const changes = page.getByRole("region", { name: "Changes" });
  await button(page, "Comment on line 1").click();
  await page.getByLabel("Your comment on line 1").fill("Say which one.");
  commit("South harbour\n");
  await button(page, "Send to the agent").click();
  await expect(changes).toContainText("North harbour");

  await expect(changes.getByRole("list", { name: "Files in question" })).toHaveText("map.txt");
  await button(page, "Ask the agent to resolve it").click();
  await expect(changes).toContainText("Both harbours");
  expect(readFileSync(map, "utf8")).toBe("South harbour\n");
  await button(page, "Merge into main").click();
  await expect(changes).toBeHidden();
  expect(readFileSync(map, "utf8")).toBe("Both harbours\n");

  await company.task("Draw it again", { assigneeAgentId: agent.id, projectId });
  await page.goto(`/LAN/projects/${projectId}`);
  await expect(page.getByRole("region", { name: "Not merged yet" })).toBeVisible();
  await page.getByRole("tab", { name: "Settings" }).click();
  await button(page, "Delete project…").click();
  await page.getByRole("checkbox", { name: /Discard the unmerged/ }).check();
  await button(page, "Delete project").click();
  await expect(page.getByText("No projects yet")).toBeVisible();
  expect(git("status", "--porcelain") + git("branch", "--list", "paperclip/*")).toBe("");
});
