import { expect, test } from "../support/fixtures";
import { KEY, script } from "../support/model";
import { MEMBER } from "../support/organisation";
import { button, commentBy, pageMemory, status } from "../support/screens";

test("a new member picks their organisation's model before any company exists, and an agent finishes a task on it", async ({
  page,
  app,
  model,
  organisationServer: server,
}) => {
  const org = "org_lantern";
  await server.put(org, "Lantern Group", [MEMBER], { team_maps: [MEMBER], team_sales: [] });
  await server.publish(org, "Maps gateway", ["atlas-large", "atlas-small"], KEY, "team_maps");
  await server.publish(org, "Sales gateway", ["pitch-large"], KEY, "team_sales");
  const answer = await server.hang(await server.publish(org, "Slow gateway", ["snail"]));
  const field = page.getByRole("combobox", { name: "Model" });
  const option = (name: string) => page.getByRole("option", { name });

  await test.step("the models arrive as their providers answer", async () => {
    await page.goto("/");
    await button(page, "Sign in to your organisation").click();
    await server.signIn(page);
    await expect(field).toBeFocused();
    await expect(page.getByRole("group", { name: "Maps gateway" }).getByRole("option").first()).toBeEnabled();
    await answer();
    await expect(option("snail")).toBeVisible();
    await expect(option("pitch-large")).toHaveCount(0);
    await field.fill("maps small");
    await field.press("Enter");
    await page.reload();
    await expect(field).toHaveValue("atlas-small");
    expect(await app.call("GET", "/companies")).toEqual([]);
  });

  await test.step("the company and its agent need no account", async () => {
    await page.getByLabel("Company name").fill("Lantern Maps");
    await button(page, "Continue").click();
    await expect(page.getByRole("heading", { name: "Create your first agent" })).toBeVisible();
    await page.reload();
    await expect(field).toHaveValue("atlas-small");
    await page.getByLabel("Agent name").fill("Noor");
    await button(page, "Agree and create agent").click();
  });

  await test.step("the first task", async () => {
    await page.getByPlaceholder("Task title").fill("Draw the river route");
    await page
      .getByRole("textbox", { name: "editable markdown" })
      .fill(script("finish Drawn.", "say The route is drawn."));
    await button(page, "Create Task").click();
    await expect(commentBy(page, "Noor", "The route is drawn.")).toBeVisible();
    await expect(status(page)).toHaveText("Done");
    expect(await (await fetch(`${model.url}/control/requests`)).json()).toContainEqual(
      expect.objectContaining({ model: "atlas-small", key: KEY, status: 200 }),
    );
  });

  await test.step("the agent's page has names, and neither the provider's id nor its key", async () => {
    await page.goto("/LAN/agents/noor?tab=settings");
    await expect(page.getByText(/OpenCode, native · .*atlas-small.*Maps gateway/)).toBeVisible();
    await expect(field).toHaveAccessibleDescription("Maps gateway");
    await expect(page.getByLabel("Account", { exact: true })).toHaveCount(0);
    await expect(page.getByRole("main")).not.toContainText("lpr_");
    expect(await pageMemory(page)).not.toContain(KEY);
  });
});

test("set-up takes an endpoint in place of an account", async ({ page, model, company: _ }) => {
  await page.goto("/");
  await button(page, "Add an endpoint").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("Workshop");
  await dialog.getByLabel("Address").fill(`${model.url}/v1`);
  await dialog.getByLabel("API key (optional)").fill(KEY);
  await button(page, "Add endpoint").click();
  await page.getByRole("group", { name: "Workshop" }).getByRole("option").first().click();
  await button(page, "Continue with this model").click();
  await button(page, "Agree and create agent").click();
  await expect(page.getByRole("heading", { name: "Give Chief a first task" })).toBeVisible();
  await page.goto("/LAN/agents/chief");
  await expect(page.getByText(/OpenCode, native · .*Workshop/)).toBeVisible();
});

test("an OpenRouter account leads to an OpenCode agent that spends on it", async ({ page, company }) => {
  await company.connect("openrouter", "Router");
  await page.goto("/");
  await page.getByRole("combobox", { name: "Model" }).click();
  await page.getByRole("group", { name: "OpenRouter" }).getByRole("option").first().click();
  await button(page, "Agree and create agent").click();
  await expect(page.getByRole("heading", { name: "Give Chief a first task" })).toBeVisible();
  await page.goto("/LAN/agents/chief?tab=settings");
  await expect(page.getByLabel("Account", { exact: true })).toContainText("The default OpenRouter account (Router)");
});
