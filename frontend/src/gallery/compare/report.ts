// What `make fixtures` writes to report.json, and what internal/review adds to it.

export const THEMES = ["light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export interface Image {
  /** Its path in the comparison's folder. */
  file: string;
  width: number;
  height: number;
}

/** An image that is transparent except where two captures differ. */
export interface Difference extends Image {
  pixels: number;
  /** Where the first pixel that differs is. */
  top: number;
  left: number;
}

export interface Pair {
  before?: Image;
  after?: Image;
  difference?: Difference;
}

export interface Change extends Record<Theme, Pair> {
  id: string;
  title: string;
  name: string;
  /** A failed story looks the same, but does not play in the working tree. */
  kind: "added" | "removed" | "changed" | "failed";
  beforeFailure?: string;
  afterFailure?: string;
}

export interface Report<C = Change> {
  format: 1;
  base: { ref: string; commit: string };
  only: string;
  /** How many were compared, unchanged ones included. */
  stories: number;
  changes: C[];
}

export interface Verdict {
  /** "undecided" takes a verdict back. */
  decision: "accepted" | "rejected" | "undecided";
  note: string;
  fingerprint: string;
}

export interface ReviewedChange extends Change {
  fingerprint: string;
  verdict?: Verdict;
  /** A verdict on other captures of the story, which no longer counts. */
  outdated?: Verdict;
}

export type Review = Report<ReviewedChange>;
