import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { promisify } from "node:util";

const FRONTEND = join(import.meta.dirname, "../../frontend");
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Builds a gallery of these story files alone, in a folder of its own, and serves it on loopback. */
export async function preview(files: string[]) {
  const folder = await mkdtemp(join(tmpdir(), "gallery-"));
  const remove = () => rm(folder, { recursive: true });
  const build = ["run", "--silent", "build:gallery", "--", "--outDir", join(folder, "gallery"), "--logLevel", "error"];
  try {
    await promisify(execFile)("npm", build, { cwd: FRONTEND, env: { ...process.env, STORIES: files.join() } });
  } catch (error) {
    await remove();
    throw error;
  }

  const server = createServer(({ url = "" }, response) => {
    const pathname = new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const headers = { "Content-Type": TYPES[extname(pathname)] ?? "", "Cache-Control": "max-age=3600" };
    readFile(join(folder, pathname)).then(
      (content) => response.writeHead(200, headers).end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      await remove();
    },
  };
}
