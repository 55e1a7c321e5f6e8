import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "../support/programs";
import { listStories, playStories } from "./play";
import { preview } from "./preview";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string" }, only: { type: "string", default: "" } },
});
if (positionals.length === 0) {
  console.error("Usage: npm run stories -- FILE.stories.tsx... [--only PART-OF-ID] [--out FOLDER]");
  process.exit(2);
}

const out = values.out ?? (await mkdtemp(join(tmpdir(), "stories-")));
const gallery = await preview(positionals.map((file) => resolve(file))).catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
const browser = await chromium.launch(launchOptions);
try {
  const stories = (await listStories(gallery.origin)).filter(({ id }) => id.includes(values.only));
  const failures = await playStories(browser, gallery.origin, stories, (page, { id }, theme) =>
    page.screenshot({ path: join(out, theme, `${id}.png`) }),
  );
  for (const { id } of stories) {
    console.log([`${failures[id] ? "FAIL" : "ok  "} ${id}`, ...(failures[id] ?? [])].join("\n       "));
  }
  console.log(stories.length > 0 ? `Screenshots are in ${out}.` : `No story's id contains “${values.only}”.`);
  process.exitCode = stories.length > 0 && Object.keys(failures).length === 0 ? 0 : 1;
} finally {
  await browser.close();
  await gallery.close();
}
