import type { Prices } from "@/api/types";

export type Price = Prices["prices"][number];

export const RATES = {
  input: "Input",
  cacheRead: "Cache read",
  cacheWrite: "Cache write",
  cacheWrite1h: "One-hour cache write",
  output: "Output",
} as const satisfies Partial<Record<keyof Price, string>>;

export type Rate = keyof typeof RATES;

export const RATE_KEYS = Object.keys(RATES) as Rate[];
