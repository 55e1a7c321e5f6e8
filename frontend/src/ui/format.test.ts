import { expect, test } from "vitest";
import { dayName, dollars, duration, fileSize, initial, isolated, relativeTime, wholeNumber } from "./format";

const NOW = new Date(2026, 5, 15, 12).getTime();
const at = (seconds: number) => new Date(NOW + seconds * 1000).toISOString();

test.each([
  [-59, "just now"],
  [1, "just now"],
  [30, "in 30s"],
  [-60, "1m ago"],
  [7200, "in 2h"],
  [-6 * 86_400, "6d ago"],
  [-7 * 86_400, "Jun 8"],
  [-365 * 86_400, "Jun 15, 2025"],
])("%d seconds from now reads %s", (seconds, text) => {
  expect(relativeTime(at(seconds), NOW)).toBe(text);
});

test("days are named by the calendar, not by 24 hours", () => {
  expect(dayName(at(-11 * 3600), NOW)).toBe("Today");
  expect(dayName(at(-13 * 3600), NOW)).toBe("Yesterday");
  expect(dayName(at(-37 * 3600), NOW)).toBe("Saturday, June 13, 2026");
});

test("a small cost is not shown as none", () => {
  expect([0, 0.0004, 0.005, 1234.5].map(dollars)).toEqual(["$0.00", "<$0.01", "$0.01", "$1,234.50"]);
});

test("durations and sizes roll over to the next unit", () => {
  expect([-5, 59_600, 3_600_000].map(duration)).toEqual(["0s", "1m 0s", "1h 0m"]);
  expect([999, 1000, 999_600].map(fileSize)).toEqual(["999 B", "1 kB", "1.0 MB"]);
});

test("counts and dates read as Intl has them in English", () => {
  for (const count of [0, 7, 999, 1000, -1000, -100, 12_345, 100_000, 1_234_567_890]) {
    expect(wholeNumber(count)).toBe(count.toLocaleString("en"));
  }
  for (let month = 0; month < 12; month++) {
    const date = new Date(2024, month, 1 + 2 * month);
    expect(relativeTime(date.toISOString(), NOW)).toBe(date.toLocaleDateString("en", { dateStyle: "medium" }));
  }
});

test("an initial is a whole character", () => {
  const names = [" noor", "x", "e\u0301mile", "1\ufe0f\u20e3 first", "🇵🇹 Lisboa", "山田", ""];
  expect(names.map(initial)).toEqual(["N", "X", "E\u0301", "1\ufe0f\u20e3", "🇵🇹", "山", ""]);
});

test("only a right-to-left name is set apart from its sentence", () => {
  expect(isolated("山田 2")).toBe("山田 2");
  expect(isolated("ليلى 2")).toBe("\u2068ليلى 2\u2069");
});
