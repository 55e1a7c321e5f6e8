import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { createQueryClient } from "@/api/cache";
import { setTransport } from "@/api/client";
import type { Company, Instance } from "@/api/types";
import { CompanyContext } from "@/features/company/context";
import { KeyForm } from "./KeyForm";

const KEY = "made-up-key-for-the-form";

function setUp(keychain: Instance["keychain"]) {
  const posts: { path: string; body: string }[] = [];
  setTransport(async (request) => {
    const path = new URL(request.url).pathname;
    if (request.method === "GET") return Response.json({ keychain });
    posts.push({ path, body: await request.text() });
    if (path.endsWith("/ai-connections")) return Response.json({ error: "OpenAI refused this key." }, { status: 422 });
    keychain = { mode: "os", state: "ready", message: "Ready." };
    return Response.json({});
  });
  const client = createQueryClient();
  render(
    <QueryClientProvider client={client}>
      <CompanyContext value={{ id: "company" } as Company}>
        <KeyForm provider="openai" />
      </CompanyContext>
    </QueryClientProvider>,
  );
  return { client, posts };
}

test("a key is sent once, trimmed, and is then nowhere in the page, storage or caches", async () => {
  const { client, posts } = setUp({ mode: "os", state: "ready", message: "Ready." });
  const field = screen.getByLabelText<HTMLInputElement>("OpenAI API key");
  await userEvent.type(field, ` ${KEY} `);
  expect(document.body.innerHTML).not.toContain(KEY);
  await userEvent.dblClick(screen.getByRole("button", { name: "Connect" }));

  expect((await screen.findByRole("alert")).textContent).toBe("OpenAI refused this key.");
  expect(posts.map(({ body }) => JSON.parse(body).apiKey)).toEqual([KEY]);
  const cached = [...client.getQueryCache().getAll(), ...client.getMutationCache().getAll()].map(({ state }) => state);
  expect(JSON.stringify([field.value, document.body.innerHTML, localStorage, sessionStorage, cached])).not.toContain(
    KEY,
  );
});

test.each([
  ["Unlock", "/api/instance/keychain/unlock"],
  ["Hold keys in memory until I quit", "/api/instance/keychain/memory"],
])("a locked keychain is explained in place, and %s ends that", async (name, path) => {
  const { posts } = setUp({ mode: "os", state: "locked", message: "The keychain is locked." });
  await screen.findByText("The keychain is locked.");
  await userEvent.click(screen.getByRole("button", { name }));
  await expect.poll(() => screen.queryByText("The keychain is locked.")).toBeNull();
  expect(posts.map((post) => post.path)).toEqual([path]);
});
