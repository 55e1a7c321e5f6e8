const DAY = 86_400_000;

/** Two dates in UTC, both included. A missing one leaves that end open. */
export interface Period {
  from?: string;
  to?: string;
}

function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

function month(now: number, offset: number): Period {
  const [year, index] = [new Date(now).getUTCFullYear(), new Date(now).getUTCMonth() + offset];
  return { from: dateOf(Date.UTC(year, index)), to: dateOf(Date.UTC(year, index + 1, 0)) };
}

const lastDays = (count: number) => (now: number) => ({ from: dateOf(now - (count - 1) * DAY), to: dateOf(now) });

export const PRESETS = new Map<string, { label: string; at: (now: number) => Period }>([
  ["month", { label: "This month", at: (now) => month(now, 0) }],
  ["last-month", { label: "Last month", at: (now) => month(now, -1) }],
  ["week", { label: "Last 7 days", at: lastDays(7) }],
  ["30-days", { label: "Last 30 days", at: lastDays(30) }],
  ["all", { label: "All time", at: () => ({}) }],
]);

/** A date as it comes from the address or a half-typed field, if it is a real one. */
export function validDate(text: string | undefined): string | undefined {
  return text && /^2\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && dateOf(Date.parse(text)) === text
    ? text
    : undefined;
}

/** The period as the cost routes take it. */
export function bounds({ from, to }: Period): Period {
  return { ...(from && { from }), ...(to && { to: `${to}T23:59:59.999Z` }) };
}

export interface Bucket {
  label: string;
  value: number;
}

const MOST_DAYS = 93;

/** One bucket for each day of the period, empty ones too. A long period has one for each month with or between its values. */
export function buckets(values: Map<string, number>, period: Period): { unit: "day" | "month"; buckets: Bucket[] } {
  const days = [...values.keys()].sort();
  let [first, last] = [Date.parse(period.from ?? days[0] ?? ""), Date.parse(period.to ?? days.at(-1) ?? "")];
  const unit = last - first < MOST_DAYS * DAY ? "day" : "month";
  if (unit === "month") [first, last] = [Date.parse(days[0] ?? ""), Date.parse(days.at(-1) ?? "")];
  const format = new Intl.DateTimeFormat("en", {
    timeZone: "UTC",
    month: "short",
    ...(unit === "day" ? { day: "numeric" } : { year: "numeric" }),
  });
  const sums = new Map<string, number>();
  for (let time = first; time <= last; time += DAY) {
    const label = format.format(time);
    sums.set(label, (sums.get(label) ?? 0) + (values.get(dateOf(time)) ?? 0));
  }
  return { unit, buckets: [...sums].map(([label, value]) => ({ label, value })) };
}
