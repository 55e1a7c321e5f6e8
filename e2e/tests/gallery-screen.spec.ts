import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { test } from "../gallery/fixtures";
import { test as testApp } from "../support/fixtures";
import { button } from "../support/screens";

const CARD = "connections-in-task-connections--";

const item = (page: Page, name: string) => page.getByRole("treeitem", { name, exact: true });
const verdict = (page: Page) =>
  page
    .getByRole("main")
    .getByRole("status")
    .filter({ hasText: /^(Passed|Failed)$/ });
const frames = (page: Page) => page.locator("iframe");

testApp("the app loads nothing of the gallery until the palette opens it", async ({ page, company: _ }) => {
  const loaded: Promise<string>[] = [];
  page.on("response", (response) => {
    if (!response.url().includes("/api/")) loaded.push(response.text().then((text) => response.url() + text));
  });
  await page.goto("/LAN/issues");
  await expect(page.getByText("No tasks yet")).toBeVisible();
  const files = await Promise.all(loaded);
  page.removeAllListeners("response");
  expect(files.length).toBeGreaterThan(3);
  expect(
    files.flatMap((file) => file.match(/^http:\S*\/gallery\/|inFeedStory|Acme Robotics|data-still/) ?? []),
  ).toEqual([]);

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("gallery");
  await page.keyboard.press("Enter");
  await expect(verdict(page)).toHaveText("Passed");
  await page.reload();
  await page.getByRole("link", { name: "Back to the app" }).click();
  await expect(page).toHaveURL("/LAN/issues");
});

test("the tree is searched and walked from the keyboard, and keeps the focus while stories play", async ({
  page,
  shipped,
}) => {
  await page.goto(`${shipped}/gallery`);
  await expect(verdict(page)).toHaveText("Passed");
  await expect(page.getByRole("link", { name: "Back to the app" })).toHaveCount(0);
  await page.keyboard.press("/");
  await page.keyboard.type("in-task ai-repair");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`id=${CARD}ai-repair-cancel$`));
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("list", { name: "Steps" })).toContainText("the field is cleared");
  await expect(verdict(page)).toHaveText("Passed");
  await expect(item(page, "Repair, invalid key")).toBeFocused();

  await page.keyboard.press("k");
  await expect(item(page, "Repair, cancelled")).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect(item(page, "In-task connections")).toHaveAttribute("aria-expanded", "false");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("End");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Repair, invalid key");

  // Once the user enters a story, it has the keyboard.
  await expect(verdict(page)).toHaveText("Passed");
  const key = frames(page).contentFrame().getByPlaceholder("Enter API key here");
  await key.click();
  await page.keyboard.type("tvj");
  await expect(key).toHaveValue("tvj");

  await page.getByLabel("Search stories").fill("submarine");
  await expect(page.getByText("No story matches “submarine”.")).toBeVisible();
});

test("a link keeps the viewport, the theme and the args", async ({ page, specimens }) => {
  await page.goto(`${specimens}/gallery/?id=specimens--surroundings`);
  await page.getByRole("radio", { name: "Phone" }).click();
  await page.getByRole("radio", { name: "Light and dark" }).click();
  await page.getByRole("tab", { name: "Controls" }).click();
  await page.getByLabel("Name").fill("a;b:c %3B 山");
  await page.getByLabel("Loud").selectOption("Yes");
  await expect(page).toHaveURL(/loud/);

  await page.reload();
  for (const [index, theme] of ["light", "dark"].entries()) {
    const story = frames(page).nth(index).contentFrame();
    await expect(story.getByRole("heading")).toHaveText('{"name":"a;b:c %3B 山","count":1,"loud":true}');
    await expect(story.locator("html")).toHaveCSS("color-scheme", theme);
    await expect(story.locator("html")).toHaveCSS("width", "375px");
  }
  await page.getByRole("tab", { name: "Controls" }).click();
  await button(page, "Reset").click();
  await expect(frames(page).first().contentFrame().getByRole("heading")).toContainText('"Ada"');

  await page.goto(`${specimens}/gallery/?id=gone`);
  await expect(page.getByText("Nothing has the id “gone”.")).toBeVisible();
});

test("the panel shows steps, requests and findings, and replays", async ({ page, specimens }) => {
  await page.goto(`${specimens}/gallery/?id=specimens--sound&theme=both`);
  await expect(verdict(page)).toHaveText("Passed");
  const story = frames(page).first().contentFrame();
  await story.locator("body").evaluate((body) => body.setAttribute("data-played-before", ""));
  await button(page, "Replay").click();
  await expect(story.locator("[data-in-feed-story-ready]:not([data-played-before])")).toBeVisible();
  await expect(page.getByRole("list", { name: "Steps" })).toHaveText("Click “Pause”");

  await page.getByRole("tab", { name: "Requests" }).click();
  await button(page, "PATCH /api/instance 200").click();
  await expect(page.getByRole("definition").nth(1)).toHaveText('{ "paused": true }');
  await item(page, "No Fixture").click();
  await expect(button(page, "PATCH /api/instance No fixture")).toBeVisible();

  await page.getByRole("tab", { name: "Accessibility" }).click();
  await item(page, "Dim In The Dark").click();
  await expect(page.getByRole("list", { name: "Findings" })).toHaveText(
    /^Serious .* color-contrast · dark · 1 element$/,
  );

  await page.getByRole("tab", { name: "Steps" }).click();
  await item(page, "Play Error").click();
  await expect(verdict(page)).toHaveText("Failed");
  await expect(page.getByText("expected 2 to be 3")).toBeVisible();
  await expect(page.getByRole("list", { name: "Steps" }).getByRole("img", { name: "Failed" })).toBeVisible();
});

test("the gallery itself passes axe and fits a phone", async ({ page, specimens }) => {
  await page.goto(`${specimens}/gallery/?id=specimens--play-error`);
  await expect(verdict(page)).toHaveText("Failed");
  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 1280],
    ["light", 375],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await new AxeBuilder({ page }).options({ iframes: false }).setLegacyMode().analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    expect(await page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  }
  await button(page, "Show the stories").click();
  await item(page, "Sound").click();
  await expect(verdict(page)).toHaveText("Passed");
});
