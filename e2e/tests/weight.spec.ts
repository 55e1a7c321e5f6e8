import { writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Page, Response } from "@playwright/test";
import { FINISH } from "../support/agent";
import { expect, test } from "../support/fixtures";
import { button, commentBy, transcript } from "../support/screens";

test.use({ hasKeychain: false });

const MOST_REQUESTS = 6;
const MOST_SCRIPT_BYTES = 250_000;

/** Counts all that a page asks for, of any kind. A socket counts as one request. */
function weigh(page: Page) {
  const requests: string[] = [];
  const scripts: Response[] = [];
  page.on("request", (request) => requests.push(new URL(request.url()).pathname));
  page.on("websocket", (socket) => requests.push(new URL(socket.url()).pathname));
  page.on("response", (response) => response.request().resourceType() === "script" && scripts.push(response));
  /** What was asked for since the last call. */
  return async (what: string) => {
    await page.evaluate(() => document.fonts.ready);
    const sizes = await Promise.all(scripts.splice(0).map(async (script) => gzipSync(await script.body()).length));
    const weight = { requests: requests.splice(0), scriptBytes: sizes.reduce((sum, size) => sum + size, 0) };
    console.log(`${what}: ${weight.requests.length} requests, ${weight.scriptBytes} bytes of gzipped script`);
    expect(weight.requests.length, weight.requests.join("\n")).toBeLessThanOrEqual(MOST_REQUESTS);
    expect(weight.scriptBytes).toBeLessThanOrEqual(MOST_SCRIPT_BYTES);
    return weight;
  };
}

test("a task's page loads within its budget, cold and from the list", async ({ page, app, company }) => {
  const agent = await company.shell("Noor", `echo Named; ${FINISH}`);
  const project = await company.post("projects", { name: "Atlas" });
  const task = await company.task("Name the lake", { projectId: project.id });
  await app.call("POST", "/issues/LAN-1/comments", { body: "The shore is in `shore.geojson`." });
  await app.call("PATCH", `/issues/${task.id}`, { assigneeAgentId: agent.id, status: "todo" });
  await expect.poll(() => app.call("GET", "/issues/LAN-1/runs")).toMatchObject([{ status: "succeeded" }]);
  await company.task("Name the river");
  const drawn = async () => {
    await expect(commentBy(page, "You", "shore.geojson")).toBeVisible();
    await expect(page.getByRole("article", { name: "Run by Noor" })).toContainText("worked for");
  };

  const weighed = weigh(page);
  const listening = page.waitForEvent("websocket");
  await page.goto("/LAN/issues/LAN-1");
  await Promise.all([drawn(), listening]);
  await weighed("A task's page, cold");

  const listeningAgain = page.waitForEvent("websocket");
  await page.goto("/LAN/issues");
  const link = page.getByRole("link", { name: /Name the lake/ });
  await Promise.all([expect(link).toBeVisible(), listeningAgain]);
  await weighed("The list, cold");
  await link.click();
  await drawn();
  await weighed("A task's page, from the list");
});

test("a task's page with a live run loads within its budget, and then makes no requests", async ({
  page,
  app,
  company,
}) => {
  const agent = await company.shell("Noor", "echo Under way; sleep 600");
  await company.task("Name the lake", { assigneeAgentId: agent.id });
  await expect
    .poll(async () => {
      const [run] = await app.call<{ runId: string }[]>("GET", "/issues/LAN-1/runs");
      return run && JSON.stringify(await app.call("GET", `/heartbeat-runs/${run.runId}/transcript`));
    })
    .toMatch(/Under way/);

  const weighed = weigh(page);
  const listening = page.waitForEvent("websocket");
  await page.clock.install();
  await page.goto("/LAN/issues/LAN-1");
  await Promise.all([expect(transcript(page)).toContainText("Under way"), listening]);
  await weighed("A task's page with a live run, cold");

  for (let jump = 0; jump < 6; jump++) await page.clock.fastForward("10:00");
  await page.evaluate(() => {
    for (const type of ["visibilitychange", "focus", "offline", "online"]) window.dispatchEvent(new Event(type));
  });
  await expect(page.getByText("1h ago")).toBeVisible();
  expect((await weighed("An hour of idling")).requests).toEqual([]);
  const endless = await page.evaluate(
    () => document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations === Infinity).length,
  );
  expect(endless, "animations that never end").toBe(0);
});

test("a long transcript is read from its end, and stays put while the run prints on", async ({
  page,
  app,
  home,
  company,
}) => {
  const signal = path.join(home, "print-on");
  const script = `seq 1100; until [ -e '${signal}' ]; do sleep 0.1; done; seq 1101 6000; exec sleep 600`;
  await company.task("Count", { assigneeAgentId: (await company.shell("Noor", script)).id });
  const line = (number: number) => transcript(page).getByText(String(number), { exact: true });
  await expect.poll(() => app.call("GET", "/issues/LAN-1/runs")).toHaveLength(1);
  const [run] = await app.call<{ runId: string }[]>("GET", "/issues/LAN-1/runs");
  await expect.poll(() => app.call("GET", `/heartbeat-runs/${run?.runId}/transcript?afterSeq=1099`)).toHaveLength(1);
  await page.goto(`/LAN/agents/noor/runs/${run?.runId}`);
  await expect(line(1100)).toBeAttached();

  for (const first of [701, 501, 301, 101, 1]) {
    await page.getByRole("button", { name: /earlier steps/ }).click();
    await expect(transcript(page).locator("pre").first()).toHaveText(String(first));
  }
  await expect(page.getByRole("button", { name: /earlier steps/ })).toBeHidden();

  await writeFile(signal, "");
  await expect(button(page, "Skip to the latest steps")).toBeVisible();
  await expect(transcript(page).locator("pre")).toHaveCount(1100);
  await button(page, "Skip to the latest steps").click();
  await expect(line(6000)).toBeAttached();
  await expect(transcript(page).locator("pre")).toHaveCount(200);
});
