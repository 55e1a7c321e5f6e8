import { post } from "../support/agent";
import { expect, test } from "../support/fixtures";
import { KEY, script } from "../support/model";
import {
  button,
  chooseKey,
  commentBy,
  connect,
  createTask,
  goTo,
  pageMemory,
  repair,
  status,
} from "../support/screens";

const CLAUDE = {
  provider: "anthropic",
  vendor: "Anthropic",
  adapterType: "claude_local",
  program: "Claude Code",
  radio: "Claude API",
} as const;
const CODEX = {
  provider: "openai",
  vendor: "OpenAI",
  adapterType: "codex_local",
  program: "Codex",
  radio: "OpenAI API",
} as const;

for (const [own, other] of [
  [CLAUDE, CODEX],
  [CODEX, CLAUDE],
] as const) {
  test(`a manager on ${own.program} hires, and the ${other.vendor} account is connected inside the task`, async ({
    page,
    company,
  }) => {
    async function expectRunOn(agent: string, account: string) {
      await page
        .getByRole("button", { name: `${agent} worked for` })
        .first()
        .click();
      await page.getByRole("link", { name: "Details" }).click();
      await expect(page.getByRole("link", { name: account, exact: true })).toBeVisible();
      await expect(page.getByText("Responsible userYou")).toBeVisible();
    }

    await test.step("the manager is hired, and hires one agent of each provider", async () => {
      await company.connect(own.provider);
      await page.goto("/LAN/new-agent");
      await page.getByLabel("Agent name").fill("Noor");
      await page.getByLabel("Role").selectOption("Chief executive");
      await page.getByRole("radio", { name: own.program }).check();
      await button(page, "Agree and hire").click();
      await expect(page).toHaveURL("/LAN/agents/noor");

      const hire = (name: string, adapterType: string) =>
        post("agent-hires", { name, adapterType, reportsTo: "$PAPERCLIP_AGENT_ID" });
      const subtask = post("issues", {
        title: "Plan the atlas",
        parentId: "$PAPERCLIP_TASK_ID",
        assigneeAgentId: "$PAPERCLIP_AGENT_ID",
      });
      const ida = hire("Ida", own.adapterType);
      // A subtask's prompt quotes its parent, so the script has to know when it has been played.
      const commands = [ida, ida, hire("Omar", other.adapterType), "touch ~/hired", subtask].join("; ");
      await createTask(
        page,
        "Build a team",
        "Noor",
        script(`run [ -e ~/hired ] || { ${commands}; }`, "finish The team is hired."),
      );
      await expect(commentBy(page, "Noor", "The team is hired.").first()).toBeVisible();
    });

    await test.step("the subtask finishes on the original account", async () => {
      await page.getByRole("link", { name: /Plan the atlas/ }).click();
      await expect(page).toHaveURL("/LAN/issues/LAN-2");
      await expect(status(page)).toHaveText("Done");
      await expectRunOn("Noor", "Studio");
    });

    await test.step("the activity and the org chart show whose hires they are", async () => {
      await goTo(page, "Activity");
      await expect(page.getByRole("listitem").filter({ hasText: "Noor hired" })).toHaveText([/Omar/, /Ida/]);
      await goTo(page, "Org chart");
      await expect(page.getByRole("treeitem", { level: 2 })).toHaveText([
        new RegExp(`Ida ${own.program}`),
        new RegExp(`Omar ${other.program}`),
      ]);
    });

    await test.step("the same-provider hire works on the original account", async () => {
      await createTask(page, "Draw the coast", "Ida", script("finish The coast is drawn."));
      await expect(commentBy(page, "Ida", "The coast is drawn.")).toBeVisible();
      await expectRunOn("Ida", "Studio");
    });

    await test.step("the other hire’s task asks once, and resumes by itself", async () => {
      await createTask(page, "Check the coast", "Omar", script("finish The coast is right."));
      await expect(button(page, "Fix connection")).toHaveCount(1);
      await expect(page.getByText(`Waiting for an ${other.vendor} account`)).toHaveCount(1);
      await button(page, "Fix connection").click();
      await chooseKey(page);
      await repair(page).getByRole("radio", { name: other.radio }).check();
      await expect(page.getByRole("dialog")).toHaveCount(0);
      await connect(page, KEY);

      await expect(repair(page)).toHaveCount(0);
      await expect(page.getByText(`${other.vendor} account connected`)).toBeVisible();
      await expect(commentBy(page, "Omar", "The coast is right.")).toBeVisible();
      await expect(status(page)).toHaveText("Done");
      expect(await pageMemory(page)).not.toContain(KEY);
      await expectRunOn("Omar", other.vendor);
    });
  });
}
