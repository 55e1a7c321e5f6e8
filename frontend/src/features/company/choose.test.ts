import { expect, test } from "vitest";
import type { Company } from "@/api/types";
import { switchable } from "./choose";

const company = (id: string, day: number, simulated: boolean, status = "active") =>
  ({ id, simulated, status, createdAt: `2026-03-0${day}T00:00:00Z` }) as Company;

test("the switcher holds the user’s own companies, archived ones too, the last trial and wherever the user is", () => {
  const closed = company("closed", 1, false, "archived");
  const own = company("own", 2, false);
  const all = [
    closed,
    own,
    company("old trial", 3, true),
    company("trial", 4, true),
    company("left", 5, true, "archived"),
  ];
  expect(switchable(all, own).map(({ id }) => id)).toEqual(["closed", "own", "trial"]);
  expect(switchable(all, all[2] ?? closed).map(({ id }) => id)).toEqual(["closed", "own", "old trial", "trial"]);
});
