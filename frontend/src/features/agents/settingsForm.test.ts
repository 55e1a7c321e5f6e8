import { expect, test } from "vitest";
import type { Account } from "@/api/types";
import { toChange, toForm } from "./settingsForm";

const agent = {
  name: "Noor",
  title: null,
  reportsTo: null,
  adapterType: "codex_local",
  adapterConfig: {
    model: "gpt-5.5",
    timeoutSec: 100,
    env: { TOKEN: "***REDACTED***" },
    dangerouslyBypassApprovalsAndSandbox: true,
  },
  runtimeConfig: { heartbeat: { enabled: false, maxConcurrentRuns: 3 } },
};

test("what the user did not touch is not sent", () => {
  const { adapterConfig, runtimeConfig } = toChange(agent, { ...toForm(agent), name: "Ida" });
  expect(adapterConfig).toEqual({});
  expect(runtimeConfig).toBeUndefined();
});

test("an emptied field is removed, and minutes become seconds", () => {
  const change = toChange(agent, {
    ...toForm(agent),
    model: " ",
    mode: "careful",
    timeoutMinutes: "1.5",
    timerMinutes: "30",
  });
  expect(change.adapterConfig).toEqual({ model: null, timeoutSec: 90, dangerouslyBypassApprovalsAndSandbox: false });
  expect(change.runtimeConfig).toEqual({ heartbeat: { enabled: true, intervalSec: 1800, maxConcurrentRuns: 3 } });
});

test("a chosen account becomes a shared binding, and the default a binding that names none", () => {
  const account = { id: "account", grantId: "grant", provider: "openai", method: "subscription" } as Account;
  const shared = toChange(agent, { ...toForm(agent), grantId: "grant" }, [account]).runtimeConfig;
  expect(shared).toEqual({
    aiConnection: {
      provider: "openai",
      method: "subscription",
      mode: "shared",
      connectionId: "account",
      grantId: "grant",
    },
  });
  const bound = { ...agent, runtimeConfig: { ...shared } };
  expect(toChange(bound, { ...toForm(bound), grantId: "" }, [account]).runtimeConfig).toEqual({
    aiConnection: { provider: "openai", method: "api_key", mode: "responsible_user" },
  });
});

test("going native keeps the settings and the account, and loosens nothing", () => {
  const aiConnection = { provider: "anthropic", method: "api_key", mode: "shared", grantId: "grant" };
  const careful = {
    ...agent,
    adapterType: "claude_local",
    adapterConfig: { cwd: "~/site", command: "/opt/claude", dangerouslySkipPermissions: false },
    runtimeConfig: { aiConnection },
  };
  const change = toChange(careful, { ...toForm(careful), kind: "claudeNative" });
  expect(change).toMatchObject({ adapterType: "paperclip_runner", runtimeConfig: { aiConnection } });
  expect(change.adapterConfig).toEqual({ cwd: "~/site", provider: "acpx", acpxPermissionMode: "approve-reads" });
});

test("an opencode model of another provider brings that provider's default account", () => {
  const opencode = { ...agent, adapterType: "opencode_local", adapterConfig: { model: "openai/gpt-5.5" } };
  expect(toChange(opencode, { ...toForm(opencode), model: "anthropic/claude-sonnet-5" }).runtimeConfig).toEqual({
    aiConnection: { provider: "anthropic", method: "api_key", mode: "responsible_user" },
  });
});
