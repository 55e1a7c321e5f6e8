import { expect } from "@playwright/test";
import { test } from "../gallery/fixtures";
import { listStories, openStory, playStories } from "../gallery/play";

const CARD = "connections-in-task-connections--";

test("every story plays, with no console error, sideways scrolling or serious axe finding", async ({
  browser,
  shipped,
}) => {
  const stories = await listStories(shipped);
  test.setTimeout(60_000 + stories.length * 10_000);
  expect(stories.length).toBeGreaterThan(0);
  expect(await playStories(browser, shipped, stories)).toEqual({});
});

test("each kind of failure is caught, and reported by the story's id", async ({ browser, specimens }) => {
  const only = (text: string) => [expect.stringContaining(text)];
  expect(await playStories(browser, specimens, await listStories(specimens))).toEqual({
    "specimens--play-error": only("story failed: expected 2 to be 3"),
    "specimens--render-error": only("story failed: This cannot be drawn."),
    "specimens--no-fixture": only("story failed: No fixture answers PATCH /api/instance."),
    "specimens--raw-request": only("story failed: No fixture answers GET /api/health."),
    "specimens--other-socket": only("story failed: No fixture answers the WebSocket"),
    "specimens--console-error": only("console error: Something is amiss."),
    "specimens--sideways": only("scrolls sideways: <main"),
    "specimens--nameless": only("axe button-name (light)"),
    "specimens--dim-in-the-dark": only("axe color-contrast (dark)"),
  });
});

test("the connection card's stories open no dialog, ask nothing of the network, and fit", async ({ page, shipped }) => {
  const requested = new Set<string>();
  page.on("request", (request) => requested.add(request.url()));
  page.on("websocket", (socket) => requested.add(socket.url()));
  for (const name of [
    "new-claude-connection",
    "new-codex-connection",
    "new-codex-connection-narrow",
    "new-claude-api-connection",
    "new-codex-connection-complete",
    "ai-repair-cancel",
    "ai-repair-invalid-key",
  ]) {
    const width = name.endsWith("narrow") ? 375 : 1280;
    await page.setViewportSize({ width, height: 800 });
    expect(await openStory(page, shipped, CARD + name), name).toBeUndefined();
    await expect(page.getByRole("dialog"), name).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
  }
  expect([...requested].filter((url) => !url.startsWith(`${shipped}/gallery/`))).toEqual([]);
});

test("a story alone takes args from its address, and says what is wrong with one", async ({ page, specimens }) => {
  const open = (args: string) => openStory(page, specimens, "specimens--surroundings", `&args=${args}`);
  expect(await open("name:Grace+H;count:3;loud:!true")).toBeUndefined();
  await expect(page.getByRole("article").getByRole("heading")).toHaveText('{"name":"Grace H","count":3,"loud":true}');

  expect(await open("count:many")).toBe("The arg “count” must be a number, not “many”.");
  expect(await open("colour:red")).toBe("This story has no control for the arg “colour”.");
  expect(await openStory(page, specimens, "constructor")).toBe("No story has the id “constructor”.");
  await expect(page.getByText("No story has the id “constructor”.")).toBeVisible();
  await expect(page.locator("body")).not.toHaveAttribute("data-in-feed-story-ready");
});

test("a story looks the same anywhere, and shares no storage with the app", async ({ browser, specimens }) => {
  const captures = [];
  for (const where of [
    { locale: "de-DE", timezoneId: "Asia/Tokyo" },
    { locale: "ar-EG", timezoneId: "America/Los_Angeles" },
  ]) {
    const origins = [{ origin: specimens, localStorage: [{ name: "secret", value: where.locale }] }];
    const page = await browser.newPage({ ...where, storageState: { cookies: [], origins } });
    expect(await openStory(page, specimens, "specimens--surroundings")).toBeUndefined();
    await expect(page.getByText(/^Yesterday, Mar 10, 2026, 11:30\sPM$/)).toBeVisible();
    await expect(page.getByText("Stored: null")).toBeVisible();
    captures.push((await page.screenshot({ animations: "allow", caret: "initial" })).toString("base64"));
    await page.goto(`${specimens}/gallery/`);
    expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["secret"]);
    await page.close();
  }
  expect(new Set(captures).size).toBe(1);
});
