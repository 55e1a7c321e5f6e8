import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** The elements whose content is wider than they are and that the user could scroll sideways. */
function sidewaysScrollers(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    [...document.querySelectorAll("html, div, main, nav, figure, ol")]
      .filter((element) => element.scrollWidth > element.clientWidth)
      .filter((element) => element.matches("html, main") || getComputedStyle(element).overflowX === "auto")
      .map((element) => element.outerHTML.slice(0, 120)),
  );
}

/** Checks that what is on screen passes axe and does not scroll sideways. */
export async function audit(page: Page, screen: string): Promise<void> {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const findings = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(findings, screen).toEqual([]);
  expect.soft(await sidewaysScrollers(page), screen).toEqual([]);
}

/** Audits the present state at 375 px, and then gives the page its width back. */
export async function auditNarrow(page: Page, screen: string): Promise<void> {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 375, height: 800 });
  await audit(page, screen);
  if (size) await page.setViewportSize(size);
}
