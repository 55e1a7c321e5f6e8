import { expect, test } from "vitest";
import { bounds, buckets, PRESETS, validDate } from "./period";

test("months are those of UTC, across a new year and a leap day", () => {
  const newYear = Date.parse("2028-01-01T00:30:00Z");
  expect(PRESETS.get("last-month")?.at(newYear)).toEqual({ from: "2027-12-01", to: "2027-12-31" });
  expect(PRESETS.get("month")?.at(Date.parse("2028-02-10"))).toEqual({ from: "2028-02-01", to: "2028-02-29" });
});

test("a period includes the whole of its last day", () => {
  expect(bounds({ to: "2026-03-11" })).toEqual({ to: "2026-03-11T23:59:59.999Z" });
});

test("only a real date is taken from the address", () => {
  expect(["2026-03-11", "2026-02-30", "2026-13-01", "0002-03-11", "soon"].filter(validDate)).toEqual(["2026-03-11"]);
});

test("empty days are kept, and a long period is summed by month", () => {
  const values = new Map(Object.entries({ "2026-01-02": 1, "2026-01-03": 2, "2026-06-01": 4 }));
  const of = (from: string, to: string) => buckets(values, { from, to }).buckets.map(({ value }) => value);
  expect(of("2026-01-01", "2026-01-04")).toEqual([0, 1, 2, 0]);
  expect(of("2000-01-01", "2999-01-01")).toEqual([3, 0, 0, 0, 0, 4]);
});
