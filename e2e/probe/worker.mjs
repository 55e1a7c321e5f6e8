// The twin of main.go, on Paperclip's published SDK.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";
import { awaitNotes, note, run } from "./steps.mjs";

const options = JSON.parse(readFileSync("options.json", "utf8"));
const calling = (...methods) => ({ steps: methods.map((method) => ({ method })) });
/** Holds each terminal's route by its session. */
const routes = new Map();
let ctx;

async function work(job) {
  note(`job:${job.jobKey}`, job);
  if (job.jobKey === "held") {
    await awaitNotes(job.runId, 1);
  } else if (job.jobKey === "broken") {
    throw new Error("the job broke");
  }
}

async function echo(parameters, runContext) {
  if (parameters.word === "rude") {
    return { error: "That is rude." };
  }
  return { content: parameters.word, data: { run: runContext, outcomes: await run(ctx, parameters) } };
}

async function configure(config, { companyId }) {
  if (config.greeting === "rude") {
    throw new Error("that is rude");
  }
  note("config", { companyId, config });
}

const plugin = definePlugin({
  multiCompanyConfig: options.multiCompanyConfig,
  async setup(given) {
    ctx = given;
    note("setup", (await run(ctx, calling("config.get")))[0]);
    ctx.data.register("run", async (params) => ({ params, outcomes: await run(ctx, params) }));
    ctx.actions.register("run", async (params, { actor }) => ({ actor, params, outcomes: await run(ctx, params) }));
    ctx.tools.register("echo", {}, echo);
    for (const key of ["held", "broken", "yearly"]) {
      ctx.jobs.register(key, work);
    }
    for (const { pattern, filter } of options.subscriptions ?? []) {
      ctx.events.on(pattern, filter, async (event) => {
        note(pattern, { event, outcomes: await run(ctx, calling("config.get", "companies.list")) });
      });
    }
  },
  onHealth: async () => ({ status: "ok", message: "All is well" }),
  onValidateConfig: async ({ greeting }) =>
    greeting === "rude" ? { ok: false, errors: ["That is rude."] } : { ok: true },
  onConfigChanged: options.noConfigHook ? undefined : configure,
  async onWebhook(delivery) {
    note(delivery.requestId, { delivery, outcomes: await run(ctx, delivery.parsedBody) });
  },
  async onApiRequest(request) {
    const { status, headers } = request.body ?? {};
    return { status, headers, body: { request, outcomes: await run(ctx, request.body) } };
  },
  async onEnvironmentExecute({ command, stdin }) {
    await run(ctx, JSON.parse(stdin ?? "{}"));
    return { exitCode: 0, timedOut: false, stdout: command, stderr: "" };
  },
  async onLoginPtyOpen(request) {
    const workerSessionId = randomUUID();
    routes.set(workerSessionId, request.hostRouteId);
    note("terminal:opened", request);
    ctx.loginPty.output(request.hostRouteId, workerSessionId, "Enter the code");
    return { workerSessionId };
  },
  async onLoginPtyInput({ workerSessionId, data }) {
    if (data === "exit") {
      ctx.loginPty.exit(routes.get(workerSessionId), workerSessionId, 0);
    } else {
      ctx.loginPty.output(routes.get(workerSessionId), workerSessionId, data.toUpperCase());
    }
  },
  async onLoginPtyStop({ workerSessionId }) {
    ctx.loginPty.exit(routes.get(workerSessionId), workerSessionId, null);
  },
  async onLoginPtyClose({ hostRouteId }) {
    note("terminal:closed", true);
    return { hostRouteId };
  },
});

runWorker(plugin, import.meta.url);
