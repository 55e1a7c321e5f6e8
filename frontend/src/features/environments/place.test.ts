import { expect, test } from "vitest";
import { environment, localEnvironment, sandboxHere } from "@/gallery/fixtures/environments";
import { freeName } from "./kinds";
import { NEW_SANDBOX, type Places, placeChosen } from "./place";

const sandbox = environment({ name: "Sandbox", driver: "sandbox", config: { provider: "local" } });
const host = environment({ name: "Host", driver: "ssh", isDefault: true });
const fresh: Places = { environments: [localEnvironment], sandbox: sandboxHere, pending: false, error: null };
const withSandbox = { ...fresh, environments: [localEnvironment, sandbox] };

test.each<[string, Places, string | undefined, string]>([
  ["a sandbox that is still to be made", fresh, undefined, NEW_SANDBOX],
  ["the sandbox that there is", withSandbox, undefined, sandbox.id],
  ["no archived sandbox", { ...fresh, environments: [{ ...sandbox, status: "archived" }] }, undefined, NEW_SANDBOX],
  ["no sandbox that doesn’t work", { ...withSandbox, sandbox: { ...sandboxHere, available: false } }, undefined, ""],
  ["a default that the user chose", { ...fresh, environments: [host, sandbox] }, undefined, ""],
  ["this computer, if the user chose it", withSandbox, "", ""],
  ["a sandbox made since the draft", withSandbox, NEW_SANDBOX, sandbox.id],
  ["the sandbox in place of one removed since the draft", withSandbox, host.id, sandbox.id],
])("a new agent gets %s", (_, places, drafted, expected) => {
  expect(placeChosen(places, drafted)).toBe(expected);
});

test("an account that the sandbox would hide keeps a new agent out of it", () => {
  expect(placeChosen(fresh, undefined, { name: "Plan", method: "subscription", signIn: "computer" })).toBe("");
  expect(placeChosen(fresh, undefined, { name: "Plan", method: "subscription", signIn: "app" })).toBe(NEW_SANDBOX);
});

test("a name that is taken, in any case, is numbered", () => {
  expect(freeName("Sandbox", [{ name: "sandbox" }, { name: "Sandbox 2" }])).toBe("Sandbox 3");
});
