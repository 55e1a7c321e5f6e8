import { defineConfig } from "@playwright/test";
import { launchOptions } from "./support/programs";

export default defineConfig({
  testDir: "tests",
  // A test waits a good part of its time, so three keep two cores busy.
  workers: 3,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    launchOptions,
    // Drawing animations is a tenth of a test's work. The newcomer's tests keep them.
    contextOptions: { reducedMotion: "reduce" },
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 800 },
    // Keys are typed into these pages, so nothing is recorded.
    trace: "off",
    video: "off",
    screenshot: "off",
  },
});
