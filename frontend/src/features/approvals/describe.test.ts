import { expect, test } from "vitest";
import { factsOf } from "./describe";

test("everything that a request would grant is shown, in words", () => {
  const payload = {
    agentId: "0b0e7a52-7c1c-4a0e-9a53-6d3f4f1f2a10",
    title: null,
    adapterType: "codex_local",
    adapterConfig: {
      command: "/opt/tool",
      args: ["--all", "now"],
      env: { API_HOST: "a" },
      dangerouslySkipPermissions: true,
    },
    metadata: { command: "harmless" },
    command: "decoy",
    budgetMonthlyCents: 2500,
  };
  expect(factsOf(payload)).toEqual([
    ["Program", "Codex"],
    ["Command", "/opt/tool"],
    ["Args", "--all now"],
    ["Variable › API_HOST", "a"],
    ["Acts without asking", "Yes"],
    ["Metadata › Command", "harmless"],
    ["Command (again)", "decoy"],
    ["Monthly budget", "$25.00"],
  ]);
});
