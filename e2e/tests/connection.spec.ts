import { expect, test } from "../support/fixtures";
import { button, commentBy } from "../support/screens";

test("a failed load looks neither like a fresh install nor like an empty list", async ({ page, company }) => {
  await company.shell("Noor", "true");
  await company.task("Name the lake");
  const fail = (pattern: string) =>
    page.route(pattern, (route) => route.fulfill({ status: 500, json: { error: "The disk is full." } }));

  // With a bad token the page comes without its first replies, as it does when they fail.
  await page.route("/", (route) => route.continue({ headers: { Authorization: "Bearer none" } }));
  await fail("**/api/companies");
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("The disk is full.");
  await expect(page.getByLabel("Company name")).toBeHidden();

  await page.unrouteAll();
  await fail("**/api/companies/*/issue-groups?*");
  await button(page, "Try again").click();
  await expect(page.getByRole("alert")).toContainText("Couldn’t load the tasks");
  await expect(page.getByText("No tasks yet")).toBeHidden();

  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByRole("link", { name: /Name the lake/ })).toBeVisible();
});

test("the page says when the app is away, and catches up on what it missed", async ({ page, app, company }) => {
  await company.task("Name the lake");
  await page.goto("/LAN/issues/LAN-1");
  await expect(page.getByRole("heading", { name: "Name the lake" })).toBeVisible();

  await app.stop();
  await expect(page.getByRole("alert")).toContainText("isn’t answering");
  await page.context().setOffline(true);
  await app.start();
  await app.call("POST", "/issues/LAN-1/comments", { body: "Written meanwhile" });
  await page.context().setOffline(false);
  await expect(commentBy(page, "You", "Written meanwhile")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a change between a page's first reads and its socket is not missed", async ({ page, app, company }) => {
  await company.task("Name the lake");
  await page.route("**/assets/index-*.js", async (route) => {
    await app.call("POST", "/issues/LAN-1/comments", { body: "Written meanwhile" });
    await route.continue();
  });
  await page.goto("/LAN/issues/LAN-1");
  await expect(commentBy(page, "You", "Written meanwhile")).toBeVisible();
});

test("in the desktop window, a link is handed to the instance", async ({ page, company }) => {
  await company.task("Read up", { description: "See [the survey](https://example.com/survey)." });
  await page.route("**/api/desktop/*", (route) => route.fulfill({ json: {} }));
  await page.context().route("https://example.com/**", (route) => route.abort());
  await page.goto("/?shell=window");
  await page.goto("/LAN/issues/LAN-1");

  const handed = page.waitForRequest("**/api/desktop/open");
  await page.getByRole("link", { name: "the survey" }).click();
  expect((await handed).postDataJSON()).toEqual({ url: "https://example.com/survey" });
  expect(page.context().pages()).toHaveLength(1);
});

test("a link that the window follows while its first page loads is not undone by that page", async ({
  page,
  company,
}) => {
  await company.shell("Noor", "true");
  await company.task("Name the lake");
  const holdBack = async (pattern: string) => {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    await page.route(pattern, (route) => released.then(() => route.continue()));
    return release;
  };
  const releaseAgents = await holdBack("**/api/companies/*/agents?*");
  const releaseScript = await holdBack("**/assets/task-*.js");
  const ready = Promise.all([
    page.waitForRequest("**/api/companies/*/agents?*"),
    page.waitForRequest("**/desktop/page"),
  ]);
  await page.goto("/?shell=window");
  await ready;

  await page.evaluate(() => dispatchEvent(new CustomEvent("desktop", { detail: { go: "/LAN/issues/LAN-1" } })));
  await expect(page).toHaveURL(/LAN-1$/);
  const answered = page.waitForResponse("**/api/companies/*/agents?*");
  releaseAgents();
  await (await answered).finished();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  releaseScript();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Name the lake");
});
