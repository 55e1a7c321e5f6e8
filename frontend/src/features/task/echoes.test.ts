import { expect, test } from "vitest";
import type { Card, Comment, Run } from "@/api/types";
import { withoutEchoes } from "./echoes";

test("a card stands for its system comment and for a run that never started, but not for one that worked", () => {
  const summary = "Waiting for an OpenAI account.";
  const { comments, runs } = withoutEchoes(
    {
      interactions: [
        { summary, sourceRunId: "never started" },
        { summary, sourceRunId: "cut short" },
      ] as Card[],
      comments: [
        { id: "echo", authorType: "system", body: summary },
        { id: "quote", authorType: "user", body: summary },
      ] as Comment[],
      runs: [
        { id: "never started", errorCode: "configuration_incomplete" },
        { id: "cut short", errorCode: "provider_key_refused" },
      ] as Run[],
    },
    null,
  );
  expect([...comments, ...runs].map(({ id }) => id)).toEqual(["quote", "cut short"]);
});
