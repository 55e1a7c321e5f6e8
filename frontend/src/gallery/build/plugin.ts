import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Plugin } from "vite";
import type { Index } from "../catalog.ts";
import { byId, entriesOf } from "./entries.ts";

const MODULE = "virtual:stories";

function storyFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".stories.tsx"))
    .sort()
    .map((name) => join(folder, name));
}

/** Lists the project's stories, or those in `only`, in index.json and in a module for the gallery's pages. */
export function storyIndex(project: string, only?: string[]): Plugin {
  const files = only?.map((file) => resolve(project, file)) ?? storyFiles(join(project, "src"));
  const importPath = (file: string) => `./${relative(project, file)}`;
  const index: Index = {
    v: 5,
    entries: byId(files.flatMap((file) => entriesOf(importPath(file), readFileSync(file, "utf8")))),
  };
  return {
    name: "story-index",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return undefined;
      const loaders = files.map((file) => `${JSON.stringify(importPath(file))}: () => import(${JSON.stringify(file)})`);
      return `export const entries = ${JSON.stringify(index.entries)}; export const modules = {${loaders.join()}};`;
    },
    generateBundle() {
      this.emitFile({ type: "asset", fileName: "index.json", source: JSON.stringify(index, null, 2) });
    },
  };
}
