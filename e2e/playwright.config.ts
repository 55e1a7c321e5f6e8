import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./support/programs";

export default defineConfig({
  testDir: "tests",
  // A test waits a good part of its time, so three keep two cores busy.
  workers: 3,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    launchOptions: { executablePath: chromiumPath() },
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 800 },
    // Keys are typed into these pages, so nothing is recorded.
    trace: "off",
    video: "off",
    screenshot: "off",
  },
});
