import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** Go embeds dist, so the folder must hold a file even in a fresh clone. */
const keepDist: Plugin = {
  name: "keep-dist",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: ".gitkeep", source: "" });
  },
};

export default defineConfig({
  plugins: [react(), tailwindcss(), keepDist],
  resolve: { tsconfigPaths: true },
  build: {
    target: ["safari16.4", "chrome111", "firefox128"],
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    rolldownOptions: {
      output: {
        // Every screen needs the shell and what it imports, and dozens of tiny chunks compress worse than one.
        codeSplitting: {
          groups: [
            { name: "react", test: /node_modules\/(react|react-dom|scheduler)\//, priority: 1 },
            { name: "shell", test: /src\/(router|features\/shell\/Shell|features\/tasks\/TaskRow)\.tsx$/ },
          ],
        },
      },
    },
  },
  test: { environment: "jsdom", setupFiles: "src/testSetup.ts", pool: "threads" },
});
