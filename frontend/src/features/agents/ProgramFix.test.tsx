import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { createQueryClient } from "@/api/cache";
import { setTransport } from "@/api/client";
import type { Agent } from "@/api/types";
import { ProgramFix } from "./ProgramFix";

test("a missing program shows how to install it, and takes an explicit path", async () => {
  const program = { adapterType: "codex_local", name: "Codex", path: null, installCommand: "npm install codex" };
  const changes: unknown[] = [];
  setTransport(async (request) => {
    if (request.method === "PATCH") changes.push(await request.json());
    return Response.json({ programs: [program] });
  });
  render(
    <QueryClientProvider client={createQueryClient()}>
      <ProgramFix agent={{ id: "1", adapterType: "codex_local", adapterConfig: {} } as Agent} />
    </QueryClientProvider>,
  );

  await screen.findByText("npm install codex");
  await userEvent.type(screen.getByLabelText("Or give its full path"), " /opt/Mes outils/codex {Enter}");
  await expect.poll(() => changes).toEqual([{ adapterConfig: { command: "/opt/Mes outils/codex" } }]);
});
