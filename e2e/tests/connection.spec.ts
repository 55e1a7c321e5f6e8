import { gzipSync } from "node:zlib";
import type { Response } from "@playwright/test";
import { expect, test } from "../support/fixtures";
import { button, commentBy, transcript } from "../support/screens";

test("a failed load looks neither like a fresh install nor like an empty list", async ({ page, company }) => {
  await company.shell("Noor", "true");
  await company.task("Name the lake");
  const fail = (pattern: string) =>
    page.route(pattern, (route) => route.fulfill({ status: 500, json: { error: "The disk is full." } }));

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

test("a task's page loads within its budget, and then makes no requests", async ({ page, app, company }) => {
  const agent = await company.shell("Noor", "echo Under way; sleep 600");
  const project = await company.post("projects", { name: "Atlas" });
  await company.task("Name the lake", { assigneeAgentId: agent.id, projectId: project.id });
  await expect
    .poll(async () => {
      const [run] = await app.call<{ runId: string }[]>("GET", "/issues/LAN-1/runs");
      return run && JSON.stringify(await app.call("GET", `/heartbeat-runs/${run.runId}/transcript`));
    })
    .toMatch(/Under way/);

  const requests: string[] = [];
  const scripts: Response[] = [];
  let sockets = 0;
  page.on("request", (request) => request.url().includes("/api/") && requests.push(request.url()));
  page.on("response", (response) => response.request().resourceType() === "script" && scripts.push(response));
  page.on("websocket", () => sockets++);
  await page.clock.install();
  await page.goto("/LAN/issues/LAN-1");
  await expect(transcript(page)).toContainText("Under way");

  const sizes = await Promise.all(scripts.map(async (script) => gzipSync(await script.body()).length));
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(250_000);
  expect(requests.length, requests.join("\n")).toBeLessThanOrEqual(6);

  requests.length = 0;
  for (let jump = 0; jump < 6; jump++) await page.clock.fastForward("10:00");
  await page.evaluate(() => {
    for (const type of ["visibilitychange", "focus", "offline", "online"]) window.dispatchEvent(new Event(type));
  });
  await expect(page.getByText("1h ago")).toBeVisible();
  expect(requests).toEqual([]);
  expect(sockets).toBe(1);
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
  const releaseScript = await holdBack("**/assets/TaskPage-*.js");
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
