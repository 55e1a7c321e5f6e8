import { expect, test } from "vitest";
import { setClock } from "@/ui/clock";
import { cronOf, planOf, wallTime } from "./plan";

test.each([
  ["*/15 * * * *", "minutes"],
  ["*/7 * * * *", "custom"],
  ["5 * * * *", "hourly"],
  ["30 0 * * *", "daily"],
  ["0 9 * * 1-5", "weekdays"],
  ["0 17 * * 0,3", "weekly"],
  ["0 17 * * 7", "custom"],
  ["0 8 31 * *", "monthly"],
  ["0 8 1 1 *", "custom"],
  ["@daily", "custom"],
])("%s is opened as %s, and saved unchanged", (cron, frequency) => {
  const plan = planOf(cron, "UTC");
  expect([plan.frequency, cronOf(plan)]).toEqual([frequency, cron]);
});

test("a firing names its year only if the interface’s clock is in another", () => {
  setClock(() => Date.parse("2020-06-01"));
  expect(wallTime("2020-07-01T09:00:00Z", "UTC")).not.toContain("2020");
  expect(wallTime("2021-07-01T09:00:00Z", "UTC")).toContain("2021");
});
