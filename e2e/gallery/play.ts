import type { Browser, Page } from "@playwright/test";
import type { Entry, Index } from "../../frontend/src/gallery/catalog";
import { type Audit, isSerious, type Theme } from "../../frontend/src/gallery/report";

/** While one page waits for a frame or a timer, the others have work for the processor. */
const PAGES = 3;
const STORY_TIMEOUT_MS = 60_000;

export async function listStories(origin: string): Promise<Entry[]> {
  const response = await fetch(`${origin}/gallery/index.json`);
  if (!response.ok) throw new Error(`The gallery has no index (HTTP ${response.status}). \`make test\` builds it.`);
  return Object.values(((await response.json()) as Index).entries);
}

/** Opens one story alone and waits for its end. Returns its failure, if it has one. */
export async function openStory(page: Page, origin: string, id: string, query = ""): Promise<string | undefined> {
  await page.goto(`${origin}/gallery/iframe.html?id=${id}&viewMode=story${query}`, { waitUntil: "commit" });
  await page.waitForFunction(
    (story) => document.body?.dataset.inFeedStoryReady === story || document.body?.dataset.inFeedStoryError,
    id,
    { timeout: STORY_TIMEOUT_MS },
  );
  return failureOf(page);
}

function failureOf(page: Page): Promise<string | undefined> {
  return page.evaluate(() => document.body.dataset.inFeedStoryError);
}

/** Only contrast depends on the theme, so the dark one is checked for nothing else. */
async function auditIn(page: Page, theme: Theme): Promise<string[]> {
  const audit: Audit | undefined = await page.evaluate((name) => {
    document.documentElement.dataset.theme = name;
    return window.auditStory?.(name === "dark" ? ["color-contrast"] : undefined);
  }, theme);
  if (!audit) throw new Error("The story's page offers no audit.");
  const findings = audit.findings
    .filter(isSerious)
    .flatMap(({ rule, elements }) => elements.map(({ html, advice }) => `axe ${rule} (${theme}): ${html} ${advice}`));
  return theme === "dark" ? findings : [...findings, ...audit.sideways.map((tag) => `scrolls sideways: ${tag}`)];
}

type Look = (page: Page, story: Entry, theme: Theme) => Promise<unknown>;

async function check(page: Page, origin: string, story: Entry, look?: Look): Promise<string[]> {
  const problems: string[] = [];
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(`console error: ${message.text()}`);
  });
  try {
    await page.setViewportSize(story.viewport);
    const failed = await openStory(page, origin, story.id, "&theme=light");
    for (const theme of failed ? (["light"] as const) : (["light", "dark"] as const)) {
      if (!failed) problems.push(...(await auditIn(page, theme)));
      await look?.(page, story, theme);
    }
    const failure = await failureOf(page);
    if (failure) problems.unshift(`story failed: ${failure}`);
  } catch (error) {
    problems.push(`did not finish: ${error instanceof Error ? error.message : error}`);
  }
  page.removeAllListeners("console");
  return problems;
}

/** Plays stories, and returns what is wrong by id, for those that have anything wrong. */
export async function playStories(browser: Browser, origin: string, stories: Entry[], look?: Look) {
  const queue = [...stories];
  const failures: Record<string, string[]> = {};
  async function work() {
    const page = await browser.newPage();
    for (let story = queue.shift(); story; story = queue.shift()) {
      const problems = await check(page, origin, story, look);
      if (problems.length > 0) failures[story.id] = problems;
    }
    await page.close();
  }
  await Promise.all(Array.from({ length: Math.min(PAGES, stories.length) }, work));
  return failures;
}
