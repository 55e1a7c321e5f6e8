import { audit } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { button, chooseKey, transcript } from "../support/screens";

const LONG = `地図の凡例を見直す ${"Donaudampfschifffahrtsgesellschaft".repeat(3)}`;

for (const { colorScheme, width } of [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 375 },
] as const) {
  test.describe(`${colorScheme}, ${width} px wide`, () => {
    test.use({ colorScheme, viewport: { width, height: 800 } });

    test("every screen passes axe and does not scroll sideways", async ({ page, app, company }) => {
      async function check(screen: string, ready: string) {
        await expect(page.getByText(ready).filter({ visible: true }).first()).toBeVisible();
        await audit(page, screen);
      }
      async function visit(address: string, ready: string) {
        await page.goto(address);
        await check(address, ready);
      }

      await visit("/new-company", "Name your company");
      await visit("/LAN/setup", "Connect an account");
      await company.connect("openai");
      await check("the first agent", "Create your first agent");
      const noor = await company.shell("Noor", `echo "${LONG}"; sleep 600`);
      await check("the first task", "Give Noor a first task");

      const other = await company.claude(LONG);
      const description = `# Plan\n\n- [x] ${LONG}\n\n\`\`\`\n${LONG}\n\`\`\`\n\n| A | B |\n|-|-|\n| ${LONG} | b |`;
      const parent = await company.task(LONG, { assigneeAgentId: noor.id, description });
      await company.task("Print it", { assigneeAgentId: other.id, parentId: parent.id, priority: "critical" });

      await visit("/LAN/issues/LAN-2", "Fix connection");
      await button(page, "Fix connection").click();
      await check("the card", "Use the plan you already pay for");
      await chooseKey(page);
      await check("the card’s key form", "Get a key");
      await page.goto("/LAN/issues/LAN-1");
      await expect(transcript(page)).toContainText(LONG);
      await check("a task at work", "Noor is working");
      await page.getByRole("link", { name: "Details" }).click();
      await check("a run", "Tokens written");
      await visit("/LAN/issues", "Needs an account");
      await page.keyboard.press("c");
      await button(page, "Assignee").click();
      await check("the new-task dialog", "No assignee");
      await visit("/LAN/dashboard", "Needs an account");
      await page.keyboard.press("ControlOrMeta+k");
      await check("the palette", "LAN-1");
      await visit("/LAN/agents", "Claude Code");
      await visit("/LAN/new-agent", "Be more careful");
      await app.call("PATCH", `/agents/${other.id}`, { reportsTo: noor.id });
      await visit("/LAN/org", "The board");
      await visit("/try-it", "Start the trial");
      await visit("/LAN/agents/noor", "Open tasks");
      await visit("/LAN/agents/noor?tab=instructions", "should know");
      await visit("/LAN/agents/noor?tab=settings", "Program path");
      await visit("/LAN/agents/noor?tab=keys", "No keys.");
      await visit("/LAN/accounts", "Studio");
      await visit("/LAN/activity", "created the company");
      await visit("/LAN/plugins", "Notify by webhook");
      await button(page, "Install Notify by webhook").click();
      await button(page, "Agree and install").click();
      await check("a plugin", "Webhook address");
      await page.goto("/LAN/settings?tab=app");
      await page.getByRole("button", { name: /^OpenAI/ }).click();
      await check("settings", "Output");
    });
  });
}
