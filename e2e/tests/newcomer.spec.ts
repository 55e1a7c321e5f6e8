import { expect, test } from "../support/fixtures";
import { KEY, script } from "../support/model";
import {
  button,
  chooseKey,
  commentBy,
  composer,
  connect,
  goTo,
  pageMemory,
  status,
  transcript,
} from "../support/screens";

test.use({ contextOptions: { reducedMotion: "no-preference" } });

for (const { choice, program } of [
  { choice: "Claude", program: "Claude Code" },
  { choice: "OpenAI", program: "Codex" },
]) {
  test(`a newcomer gets a task done by ${program}, and a restart loses nothing`, async ({ page, app, model }) => {
    await test.step("set-up, which a reload does not set back", async () => {
      await page.goto("/");
      await page.getByLabel("Company name").fill("Lantern Maps");
      await button(page, "Continue").click();

      await page.getByRole("radio", { name: choice }).check();
      await chooseKey(page);
      await connect(page, `  ${KEY} `);
      await expect(page.getByRole("heading", { name: "Create your first agent" })).toBeVisible();
      expect(await pageMemory(page)).not.toContain(KEY);

      await page.goto("/");
      await expect(page.getByLabel("Where it runs").locator(":checked")).toHaveText("Sandbox, on this computer");
      await expect(page.getByText("change or delete any file in the folders that it is given")).toBeVisible();
      await page.getByLabel("Agent name").fill("Noor");
      await button(page, "Agree and create agent").click();
      await expect(page.getByRole("heading", { name: "Give Noor a first task" })).toBeVisible();
    });

    await test.step("the first task, watched live", async () => {
      await page.getByPlaceholder("Task title").fill("Draw the river route");
      const steps = ["run echo river-$((6 * 7))", "say I have measured the river.", "run true", "hold drawing"];
      await page
        .getByRole("textbox", { name: "editable markdown" })
        .fill(script(...steps, "finish The route is drawn."));
      await button(page, "Create Task").click();
      await expect(page).toHaveURL("/LAN/issues/LAN-1");

      await model.held("drawing");
      await expect(status(page)).toHaveText("In progress");
      await expect(transcript(page).getByText("I have measured the river.")).toBeVisible();
      await transcript(page)
        .getByRole("button", { name: /echo river/ })
        .click();
      await expect(transcript(page).getByRole("figure", { name: "Output" })).toContainText("river-42");
      await button(page, "Raw log").click();
      await expect(page.getByRole("figure", { name: "Raw log" })).toContainText("river-42");

      await model.release("drawing");
      await expect(commentBy(page, "Noor", "The route is drawn.")).toBeVisible();
      await expect(status(page)).toHaveText("Done");
      await expect(page.getByText(/^Noor worked for/)).toHaveCount(1);
    });

    await test.step("a follow-up", async () => {
      await composer(page).fill(script("finish The bridges are added."));
      await button(page, "Send").click();
      await expect(commentBy(page, "Noor", "The bridges are added.")).toBeVisible();
      await expect(page.getByText(/^Noor worked for/)).toHaveCount(2);
      await expect(page.getByText(/\$0\.\d\d in 2 runs/)).not.toContainText("$0.00");
    });

    await test.step("a restart", async () => {
      await app.stop();
      await app.start();
      await page.goto("/");
      await page.getByRole("link", { name: /Draw the river route/ }).click();
      await expect(commentBy(page, "Noor", "The route is drawn.")).toBeVisible();
      await expect(commentBy(page, "Noor", "The bridges are added.")).toBeVisible();
      await page
        .getByRole("button", { name: /^Noor worked for/ })
        .first()
        .click();
      await expect(transcript(page).getByText("I have measured the river.")).toBeVisible();
      await goTo(page, "Accounts");
      await expect(page.getByText(`API key ending in ${KEY.slice(-4)}`)).toBeVisible();
    });

    await test.step("the key is still in the keychain", async () => {
      await page.goto("/LAN/issues/LAN-1");
      await composer(page).fill(script("finish The legend is added."));
      await button(page, "Send").click();
      // Only Linux can give a test a keychain of its own. Elsewhere the key was held in memory, and is asked for again.
      if (process.platform !== "linux") {
        await button(page, "Fix connection").click();
        await chooseKey(page);
        await connect(page, KEY);
      }
      await expect(commentBy(page, "Noor", "The legend is added.")).toBeVisible();
    });
  });
}
