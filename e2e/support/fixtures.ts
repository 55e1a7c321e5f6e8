import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import { App, type Programs } from "./app";
import { type Company, seedCompany } from "./company";
import { startKeyring } from "./keyring";
import { type Model, startModel } from "./model";
import { type OrganisationServer, startOrganisationServer } from "./organisation";

interface Fixtures {
  /** Whether the computer has a Secret Service. */
  hasKeychain: boolean;
  programs: Programs;
  home: string;
  busAddress: string | undefined;
  model: Model;
  organisationServer: OrganisationServer;
  app: App;
  company: Company;
}

/** What Chromium logs by itself when a test makes the app refuse or go away. */
const NETWORK_NOISE = /^(Failed to load resource|WebSocket connection to)/;

export const test = base.extend<Fixtures>({
  hasKeychain: [true, { option: true }],
  programs: ["real", { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  home: async ({}, use) => {
    const home = await mkdtemp(path.join(tmpdir(), "paperclip-"));
    await use(home);
    await rm(home, { recursive: true, force: true });
  },

  busAddress: async ({ home, hasKeychain }, use) => {
    const keyring = hasKeychain && process.platform === "linux" ? await startKeyring(home) : undefined;
    await use(keyring?.address);
    await keyring?.stop();
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.stop();
  },

  organisationServer: async ({ model }, use) => {
    const server = await startOrganisationServer(model.url);
    await use(server);
    await server.stop();
  },

  app: async ({ home, model, busAddress, programs }, use, info) => {
    const app = new App({ home, modelUrl: model.url, busAddress, programs });
    await app.start();
    await use(app);
    await app.stop();
    if (info.status !== info.expectedStatus) await info.attach("server output", { body: app.output() });
  },

  company: async ({ app }, use) => use(await seedCompany(app)),

  baseURL: async ({ app }, use) => use(app.url),

  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !NETWORK_NOISE.test(message.text())) errors.push(message.text());
    });
    await use(page);
    expect(errors, "errors in the page").toEqual([]);
  },
});

export { expect };
