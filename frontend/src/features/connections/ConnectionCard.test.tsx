import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { createQueryClient } from "@/api/cache";
import { setTransport } from "@/api/client";
import { createListener } from "@/api/live";
import type { Account, Card, Company, SignInAttempt } from "@/api/types";
import { CompanyContext } from "@/features/company/context";
import { ConnectionCard } from "./ConnectionCard";
// Loaded ahead, so that no test waits for it to be compiled.
import "./CardRepair";

interface Server {
  ailing?: Partial<Account>;
  attempt?: Partial<SignInAttempt>;
  programMissing?: boolean;
}

const press = async (name: string) => userEvent.click(await screen.findByRole("button", { name }));

async function openCard(server: Server) {
  const sent: Record<string, unknown> = {};
  setTransport(async (request) => {
    const route = request.url.split("/").at(-1) ?? "";
    if (request.method === "POST") sent[route] = await request.json();
    const path = server.programMissing ? null : "/bin/codex";
    const replies: Record<string, unknown> = {
      instance: {
        npm: true,
        keychain: { state: "ready" },
        programs: [{ adapterType: "codex_local", name: "Codex", path, install: { phase: "idle" } }],
      },
      "setup-options": {
        service: { slug: "openai" },
        existingConnections: [],
        aiRepair: server.ailing && { connection: { id: "old", name: "Studio", provider: "openai", ...server.ailing } },
      },
      check: { signedIn: false },
      attempts: { sessionId: "attempt", phase: "starting" },
      attempt: server.attempt,
      code: {},
      "ai-connections": {},
    };
    return replies[route] ? Response.json(replies[route]) : Response.json({ error: "Not found." }, { status: 404 });
  });
  const client = createQueryClient();
  render(
    <QueryClientProvider client={client}>
      <CompanyContext value={{ id: "company" } as Company}>
        <ConnectionCard card={{ id: "card", payload: {} } as Card} />
      </CompanyContext>
    </QueryClientProvider>,
  );
  await press("Fix connection");
  return { client, sent };
}

test.each([
  ["key_refused", "old"],
  ["no_credit", undefined],
] as const)("after %s, a pasted key replaces the account %s", async (problem, connectionId) => {
  const { sent } = await openCard({ ailing: { method: "api_key", problem } });
  await press("Use API key instead");
  await userEvent.type(screen.getByPlaceholderText("Enter API key here"), "made-up{Enter}");
  await expect.poll(() => sent["ai-connections"]).toMatchObject({ interactionId: "card" });
  expect((sent["ai-connections"] as { connectionId?: string }).connectionId).toBe(connectionId);
});

test("a device code is shown, and a sign-in that has vanished can be started again", async () => {
  const server: Server = { attempt: { phase: "waiting", url: "https://sign-in.invalid", userCode: "ABCD-1234" } };
  const { client } = await openCard(server);
  await press("Sign in to ChatGPT");
  await screen.findByText("ABCD-1234");

  server.attempt = undefined;
  createListener(client)({ type: "sign_in.updated", payload: {} });
  expect((await screen.findByRole("alert")).textContent).toContain("start it again");
  expect(screen.queryByText("ABCD-1234")).toBeNull();
});

test("a sign-in code is sent, and is then in neither the page nor a cache", async () => {
  const { client, sent } = await openCard({
    attempt: { phase: "waiting", url: "https://sign-in.invalid", needsCode: true },
  });
  await press("Sign in to ChatGPT");
  const field = await screen.findByLabelText<HTMLInputElement>("Sign-in code");
  await userEvent.type(field, "made-up-code{Enter}");
  await expect.poll(() => sent.code).toEqual({ code: "made-up-code" });
  const cached = [...client.getQueryCache().getAll(), ...client.getMutationCache().getAll()].map(({ state }) => state);
  expect(JSON.stringify([field.value, document.body.innerHTML, cached])).not.toContain("made-up-code");
});

test("without the vendor’s program, the subscription offers to install it and a key still works", async () => {
  await openCard({ programMissing: true });
  await screen.findByRole("button", { name: "Install Codex" });
  expect(screen.queryByRole("button", { name: "Sign in to ChatGPT" })).toBeNull();
  await press("Use API key instead");
  expect(screen.getByRole<HTMLInputElement>("radio", { name: "OpenAI API" }).checked).toBe(true);
});
