import { readFileSync } from "node:fs";
import { join } from "node:path";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import type { Plugin, Rolldown } from "vite";
import { defineConfig } from "vitest/config";

/** Go embeds dist, so the folder must hold a file even in a fresh clone. */
const keepDist: Plugin = {
  name: "keep-dist",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: ".gitkeep", source: "" });
  },
};

/** Puts the style sheet and the icon into the page, which then needs no request for either. */
const inlineStyleAndIcon: Plugin = {
  name: "inline-style-and-icon",
  transformIndexHtml: {
    order: "post",
    handler(page, { bundle = {} }) {
      const icon = readFileSync(join(import.meta.dirname, "public/icon.svg"), "base64");
      return page
        .replace('"/icon.svg"', `"data:image/svg+xml;base64,${icon}"`)
        .replace(/<link rel="stylesheet"[^>]* href="\/([^"]+)">/, (link, name: string) => {
          const sheet = bundle[name];
          return sheet?.type === "asset" ? `<style>${sheet.source}</style>` : link;
        });
    },
  },
};

const LIST = /src\/features\/tasks\/TasksPage\.tsx$/;
const TASK = /src\/features\/task\/TaskPage\.tsx$/;

/** Whether loading a screen loads the module `id`. */
export function neededBy(screen: RegExp, id: string, graph: Rolldown.ChunkingContext): boolean {
  const importers = new Set([id]);
  for (const importer of importers) {
    if (screen.test(importer)) return true;
    for (const next of graph.getModuleInfo(importer)?.importers ?? []) importers.add(next);
  }
  return false;
}

/** The entry also takes what the list shares with a task's page, or the list would wait for the Markdown renderer. */
function isCommon(id: string, graph: Rolldown.ChunkingContext): boolean {
  // These have an index that imports everything, so their modules are left to follow those that use them.
  if (/node_modules\/(lucide-react|@?radix-ui)\//.test(id)) return false;
  return neededBy(/index\.html$/, id, graph) || (neededBy(LIST, id, graph) && neededBy(TASK, id, graph));
}

export default defineConfig({
  plugins: [react(), tailwindcss(), keepDist, inlineStyleAndIcon],
  resolve: { tsconfigPaths: true },
  build: {
    target: ["safari16.4", "chrome111", "firefox128"],
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 600,
    rolldownOptions: {
      output: {
        // The other screens are split as Rolldown sees fit, and load as they are opened.
        codeSplitting: {
          groups: [
            { name: (id, graph) => (isCommon(id, graph) ? "app" : null), debugName: "app", priority: 1 },
            // internal/api/firstreads.go finds these two by their names.
            { name: "task", test: TASK },
            { name: "list", test: LIST },
          ],
        },
      },
    },
  },
  test: { environment: "jsdom", setupFiles: "src/testSetup.ts", pool: "vmThreads" },
});
