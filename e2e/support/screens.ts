import type { Page } from "@playwright/test";

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const picker = (page: Page, label: string) => page.getByRole("button", { name: new RegExp(`^${label}:`) });
/** The value that the status picker shows. */
export const status = (page: Page) => picker(page, "Status").locator("> span:last-child");
export const composer = (page: Page) => page.getByRole("textbox", { name: "Comment", exact: true });
export const transcript = (page: Page) => page.getByRole("log", { name: "Transcript" });
export const waitNotice = (page: Page) => page.getByRole("region", { name: "What this task is waiting for" });
export const card = (page: Page) => page.getByRole("region", { name: "Connection needed" });
export const repair = (page: Page) => page.getByTestId("ai-connection-inline-repair");

export const commentBy = (page: Page, author: string, text: string) =>
  page.getByRole("article", { name: `Comment by ${author}` }).getByText(text, { exact: true });

export const goTo = (page: Page, name: string) =>
  page.getByRole("navigation").getByRole("link", { name, exact: true }).click();

export async function createTask(page: Page, title: string, assignee: string, description: string): Promise<void> {
  await page.getByRole("navigation").getByRole("button", { name: "New Task" }).click();
  await page.getByPlaceholder("Task title").fill(title);
  await page.getByRole("textbox", { name: "editable markdown" }).fill(description);
  await button(page, "Assignee").click();
  await page.getByPlaceholder("Search assignees...").fill(assignee);
  await button(page, assignee).click();
  await button(page, "No project").click();
  await button(page, "Create Task").click();
  await page.getByRole("heading", { name: title }).waitFor();
}

export const chooseKey = (page: Page) => button(page, "Use API key instead").click();

export async function connect(page: Page, key: string): Promise<void> {
  await page.getByPlaceholder("Enter API key here").fill(key);
  await button(page, "Connect").click();
}

/** Everything in which a page could keep a secret, as one text. */
export function pageMemory(page: Page): Promise<string> {
  return page.evaluate(() => {
    const fields = [...document.querySelectorAll("input")].map((input) => input.value);
    return JSON.stringify([document.documentElement.outerHTML, fields, localStorage, sessionStorage, location.href]);
  });
}
