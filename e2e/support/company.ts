import type { App } from "./app";
import { KEY } from "./model";

/** Makes the company Lantern Maps (prefix LAN) through the API, for tests that start after set-up. */
export async function seedCompany(app: App) {
  const { id } = await app.call("POST", "/companies", { name: "Lantern Maps" });
  const post = <Reply = { id: string }>(route: string, body: object) =>
    app.call<Reply>("POST", `/companies/${id}/${route}`, body);
  return {
    id,
    post,
    connect: (provider: "anthropic" | "openai" | "openrouter", name = "Studio") =>
      post("ai-connections", { provider, method: "api_key", name, ownership: "personal", apiKey: KEY }),
    claude: (name: string, config: object = {}) =>
      post("agents", {
        name,
        adapterType: "claude_local",
        adapterConfig: { dangerouslySkipPermissions: true, ...config },
      }),
    codex: (name: string) =>
      post("agents", {
        name,
        adapterType: "codex_local",
        adapterConfig: { dangerouslyBypassApprovalsAndSandbox: true },
      }),
    /** `model` is a provider's id, a slash and the model's id. */
    opencode: (name: string, model: string) =>
      post("agents", {
        name,
        adapterType: "opencode_local",
        adapterConfig: { model, opencodePermissionMode: "allow" },
      }),
    /** An agent that is a shell script, for tests in which no model matters. */
    shell: (name: string, source: string) =>
      post("agents", { name, adapterType: "process", adapterConfig: { command: "/bin/sh", args: ["-c", source] } }),
    task: (title: string, fields: object = {}) =>
      post<{ id: string; identifier: string }>("issues", { title, ...fields }),
  };
}

export type Company = Awaited<ReturnType<typeof seedCompany>>;
