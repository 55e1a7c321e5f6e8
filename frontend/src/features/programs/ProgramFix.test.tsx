import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import type { ReactNode } from "react";
import { afterEach, expect, test, vi } from "vitest";
import { createQueryClient } from "@/api/cache";
import { setTransport } from "@/api/client";
import type { Agent } from "@/api/types";
import { MissingProgram } from "./MissingProgram";
import { ProgramFix } from "./ProgramFix";

function showWithoutNpm(view: ReactNode) {
  const program = {
    adapterType: "codex_local",
    name: "Codex",
    path: null as string | null,
    instructions: "brew install codex",
    install: { phase: "idle" },
  };
  const changes: unknown[] = [];
  setTransport(async (request) => {
    if (request.method === "PATCH") changes.push(await request.json());
    return Response.json({ npm: false, programs: [program] });
  });
  render(<QueryClientProvider client={createQueryClient()}>{view}</QueryClientProvider>);
  return { program, changes };
}

afterEach(() => {
  vi.useRealTimers();
});

test("without npm, a task shows the vendor’s instructions, and takes an explicit path", async () => {
  const { changes } = showWithoutNpm(
    <ProgramFix agent={{ id: "1", adapterType: "codex_local", adapterConfig: {} } as Agent} />,
  );
  await screen.findByText("brew install codex");
  await userEvent.click(screen.getByRole("button", { name: "I already have it" }));
  await userEvent.type(screen.getByLabelText("Program path"), " /opt/Mes outils/codex {Enter}");
  await expect.poll(() => changes).toEqual([{ adapterConfig: { command: "/opt/Mes outils/codex" } }]);
});

test("a form notices a program that the user installs by hand", async () => {
  vi.useFakeTimers({ shouldAdvanceTime: true });
  const { program } = showWithoutNpm(<MissingProgram adapterType="codex_local" path="" onPath={() => {}} />);
  await screen.findByText("brew install codex");
  program.path = "/opt/codex";
  await vi.advanceTimersByTimeAsync(3000);
  await expect.poll(() => screen.queryByText("brew install codex")).toBeNull();
});
