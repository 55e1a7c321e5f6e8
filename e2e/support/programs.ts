import { existsSync } from "node:fs";
import path from "node:path";

const ROOT = path.resolve(import.meta.dirname, "../..");

function missing(what: string): never {
  throw new Error(`${what} is missing. Run \`make test\`, which sets up everything that these tests need.`);
}

/** A file that `make test` builds or installs, by its path in the repository. */
export function built(relative: string): string {
  const file = path.join(ROOT, relative);
  return existsSync(file) ? file : missing(relative);
}

/** The first of `names` that is on PATH. */
export function installed(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.resolve(folder, name)));
  return candidates.find(existsSync) ?? missing(names.join(" or "));
}

/** The headless shell comes first, since it needs a third less processor time than the whole browser. */
export function chromiumPath(): string {
  const onMacOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  if (existsSync(onMacOS)) return onMacOS;
  return installed("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
}

/**
 * Left to itself, Chromium starts a spare process for every page, draws through an emulated GPU,
 * and optimises scripts that are thrown away a moment later.
 */
export const launchOptions = {
  executablePath: chromiumPath(),
  args: ["--disable-gpu", "--renderer-process-limit=3", "--js-flags=--max-opt=1"],
};
