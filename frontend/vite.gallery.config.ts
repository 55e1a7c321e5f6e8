import { readdirSync } from "node:fs";
import { join } from "node:path";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Rolldown } from "vite";
import { eagerScreens } from "./src/gallery/build/eager.ts";
import { storyIndex } from "./src/gallery/build/plugin.ts";
import app, { neededBy } from "./vite.config.ts";

const project = import.meta.dirname;
const pages = join(project, "gallery");

/** STORIES names the story files to build, separated by commas, in place of all of them. */
const only = process.env.STORIES?.split(",");

const PRELUDE = /src\/gallery\/frame\/main\.ts$/;
const STAGE = /src\/gallery\/frame\/run\.ts$/;
const PAGE = /\.html$/;

/**
 * Every story needs the whole app, which would otherwise come in over a hundred files. What the frame
 * loads first stays apart, since it must run before any library does.
 */
function chunkOf(id: string, graph: Rolldown.ChunkingContext): string | null {
  if (!neededBy(STAGE, id, graph)) return null;
  if (neededBy(PRELUDE, id, graph)) return "prelude";
  return neededBy(PAGE, id, graph) ? "shared" : "stage";
}

export default defineConfig({
  root: pages,
  base: "/gallery/",
  publicDir: join(project, "public"),
  plugins: [react(), tailwindcss(), eagerScreens(project), storyIndex(project, only)],
  resolve: { alias: { "@": join(project, "src"), "/src": join(project, "src") } },
  build: {
    target: app.build?.target,
    assetsInlineLimit: 0,
    outDir: join(project, "dist/gallery"),
    emptyOutDir: true,
    // The polyfill calls fetch, which in a story answers from fixtures.
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      input: readdirSync(pages)
        .filter((name) => name.endsWith(".html"))
        .map((name) => join(pages, name)),
      output: {
        codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: "story" }] },
      },
    },
  },
});
