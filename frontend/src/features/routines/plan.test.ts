import { expect, test } from "vitest";
import { cronOf, planOf } from "./plan";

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
