import { chmod, copyFile, mkdir, symlink } from "node:fs/promises";
import { createServer } from "node:net";
import path from "node:path";
import { type Started, start } from "./process";
import { built } from "./programs";

/** Which `claude` and `codex` the computer has: the real ones, or stand-ins that can sign in to a subscription. */
export type Programs = "real" | "subscription";

interface Surroundings {
  programs: Programs;
  home: string;
  modelUrl: string;
  /** Without a bus, the app finds no keychain. */
  busAddress: string | undefined;
}

function freePort(): Promise<number> {
  return new Promise((resolve) => {
    const probe = createServer().listen(0, "127.0.0.1", () => {
      const { port } = probe.address() as { port: number };
      probe.close(() => resolve(port));
    });
  });
}

/** The real server on a data folder of its own. It keeps its port across restarts. */
export class App {
  url = "";
  private server?: Started;
  private earlierOutput = "";

  constructor(private readonly around: Surroundings) {}

  async start(): Promise<void> {
    const { home, modelUrl, busAddress, programs } = this.around;
    const tools = path.join(home, "bin");
    if (!this.url) {
      this.url = `http://127.0.0.1:${await freePort()}`;
      // Node's own folder may hold the developer's agent programs, so only Node itself is linked.
      await mkdir(tools);
      await symlink(process.execPath, path.join(tools, "node"));
      await copyFile(built("e2e/support/npm.sh"), path.join(tools, "npm"));
      for (const name of programs === "subscription" ? ["claude", "codex"] : []) {
        await copyFile(built("internal/signin/signintest/program.sh"), path.join(tools, name));
        await chmod(path.join(tools, name), 0o755);
      }
    }
    const args = [
      ...["serve", "--no-browser", "--data-dir", path.join(home, "data"), "--port", new URL(this.url).port],
      ...["--provider-url", `anthropic=${modelUrl}`, "--provider-url", `openai=${modelUrl}/v1`],
      ...["--provider-url", `openrouter=${modelUrl}/v1`],
      // On macOS the only keychain is the developer's own.
      ...["--keychain", process.platform === "linux" ? "os" : "memory"],
    ];
    const agents = programs === "real" ? [built(".tools/agents/node_modules/.bin")] : [];
    const PATH = [...agents, tools, "/usr/bin", "/bin"].join(path.delimiter);
    this.earlierOutput = this.output();
    this.server = start(built("build/bin/paperclip-server"), args, {
      PATH,
      HOME: home,
      XDG_RUNTIME_DIR: home,
      DBUS_SESSION_BUS_ADDRESS: busAddress,
      // The app asks the login shell for its PATH, which would add this computer's own programs.
      SHELL: "/usr/bin/false",
    });
    await this.server.printed(/http:\/\/127\.0\.0\.1:\d+/);
  }

  async stop(): Promise<void> {
    await this.server?.stop();
  }

  output(): string {
    return this.earlierOutput + (this.server?.output() ?? "");
  }

  /** Calls the API as the board, and throws if it refuses. */
  async call<Reply = { id: string }>(method: string, route: string, body?: object): Promise<Reply> {
    const response = await fetch(`${this.url}/api${route}`, {
      method,
      headers: { "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${route} gave ${response.status}: ${text}`);
    return JSON.parse(text);
  }
}
