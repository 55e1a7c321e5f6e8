import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base } from "@playwright/test";
import { start } from "../support/process";
import { built } from "../support/programs";
import { preview } from "./preview";

interface Galleries {
  /** The origin of the gallery that the binary serves. */
  shipped: string;
  /** The origin of a gallery of stories that are made to be tested. */
  specimens: string;
}

export const test = base.extend<object, Galleries>({
  shipped: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const home = await mkdtemp(path.join(tmpdir(), "paperclip-"));
      const server = start(built("build/bin/paperclip-server"), ["gallery", "--no-browser"], { HOME: home });
      await use(await server.printed(/http:\/\/127\.0\.0\.1:\d+(?=\/)/));
      await server.stop();
      await rm(home, { recursive: true });
    },
    { scope: "worker" },
  ],

  specimens: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const gallery = await preview([built("frontend/src/gallery/specimens.tsx")]);
      await use(gallery.origin);
      await gallery.close();
    },
    { scope: "worker" },
  ],
});
