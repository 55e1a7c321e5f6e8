import { start } from "./process";
import { built } from "./programs";

/** The one key that the scripted model accepts, from either provider. */
export const KEY = "sk-made-up-for-the-browser-tests-7Q2x";

/** Starts the scripted model, which plays the `script:` lines of a task in place of both providers. */
export async function startModel() {
  const server = start(built(".tools/bin/scripted-model"), ["--key", KEY], {});
  const url = (await server.printed(/http:\S+\n/)).trim();
  return {
    url,
    stop: server.stop,
    /** Resolves once a reply has come to `script: hold NAME`. */
    held: (name: string) => fetch(`${url}/control/holds/${name}`),
    /** Makes these the only keys that the model accepts. */
    accept: (...keys: string[]) => fetch(`${url}/control/keys`, { method: "PUT", body: JSON.stringify(keys) }),
    /** Fails the next model call. Status 402 is an empty balance. */
    failNext: (status: number) => fetch(`${url}/control/fail`, { method: "POST", body: JSON.stringify({ status }) }),
    release: (name: string) => fetch(`${url}/control/release/${name}`, { method: "POST" }),
  };
}

export type Model = Awaited<ReturnType<typeof startModel>>;

export function script(...directives: string[]): string {
  return directives.map((directive) => `script: ${directive}`).join("\n");
}
