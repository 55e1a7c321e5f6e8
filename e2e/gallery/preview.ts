import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { serveGallery } from "./serve";

const FRONTEND = join(import.meta.dirname, "../../frontend");

/** Builds a gallery of these story files alone, in a folder of its own, and serves it on loopback. */
export async function preview(files: string[]) {
  const folder = await mkdtemp(join(tmpdir(), "gallery-"));
  const serving = new AbortController();
  async function close() {
    serving.abort();
    await rm(folder, { recursive: true });
  }
  const build = ["run", "--silent", "build:gallery", "--", "--outDir", folder, "--logLevel", "error"];
  try {
    await promisify(execFile)("npm", build, { cwd: FRONTEND, env: { ...process.env, STORIES: files.join() } });
    return { origin: await serveGallery(folder, serving.signal), close };
  } catch (error) {
    await close();
    throw error;
  }
}
