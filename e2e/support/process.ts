import { spawn } from "node:child_process";
import { once } from "node:events";

export interface Started {
  /** Resolves with the first match of `pattern` in the output, or rejects if the process ends without one. */
  printed: (pattern: RegExp) => Promise<string>;
  output: () => string;
  /** Ends the process and waits for that. It is safe to call twice. */
  stop: () => Promise<void>;
}

/** Starts a program with exactly the variables in `env`. */
export function start(program: string, args: string[], env: NodeJS.ProcessEnv, input?: string): Started {
  const child = spawn(program, args, { env });
  const ended = once(child, "exit");
  let output = "";
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.on("data", (chunk) => (output += chunk));
  child.stdin.end(input);

  return {
    output: () => output,
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output);
          if (match) resolve(match[0]);
        };
        look();
        for (const stream of streams) stream.on("data", look);
        ended.then(() => reject(new Error(`${program} ended early:\n${output}`)), reject);
      }),
    stop: async () => {
      child.kill();
      await ended;
    },
  };
}
