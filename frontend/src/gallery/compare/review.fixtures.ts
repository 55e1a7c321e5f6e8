import type { Image, Pair, Review, ReviewedChange, Theme } from "./report";
import type { Source } from "./source";

const WIDTH = 720;
const PAINT = {
  light: { page: "#ffffff", line: "#e2e3e6", text: "#c9cbd1" },
  dark: { page: "#16171a", line: "#2e3035", text: "#44464f" },
};

/** A drawing that stands for a capture. Its file is its address. */
function drawing(height: number, shapes: string): Image {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}">${shapes}</svg>`;
  return { file: `data:image/svg+xml,${encodeURIComponent(svg)}`, width: WIDTH, height };
}

const button = (fill: string) => `<rect x="72" y="216" width="148" height="40" rx="8" fill="${fill}"/>`;

function card(theme: Theme, accent: string, height = 440): Image {
  const { page, line, text } = PAINT[theme];
  const lines = [240, 520, 440].map(
    (width, row) => `<rect x="72" y="${84 + row * 36}" width="${width}" height="14" rx="7" fill="${text}"/>`,
  );
  const frame = `<rect x="40" y="48" width="640" height="240" rx="12" fill="none" stroke="${line}" stroke-width="2"/>`;
  return drawing(height, `<rect width="100%" height="100%" fill="${page}"/>${frame}${lines.join("")}${button(accent)}`);
}

const themed = (pair: (theme: Theme) => Pair) => ({ light: pair("light"), dark: pair("dark") });

const recoloured = themed((theme) => ({
  before: card(theme, "#3d5ce0"),
  after: card(theme, "#1a7549"),
  difference: { ...drawing(440, button("#ff008c")), pixels: 5864, top: 216, left: 72 },
}));

export const taller = themed((theme) => ({
  before: card(theme, "#3d5ce0"),
  after: card(theme, "#3d5ce0", 560),
  difference: {
    ...drawing(560, '<rect y="440" width="100%" height="120" fill="#ff008c"/>'),
    pixels: 86_400,
    top: 440,
    left: 0,
  },
}));

export const added = { kind: "added", ...themed((theme) => ({ after: card(theme, "#3d5ce0") })) } as const;
export const removed = { kind: "removed", ...themed((theme) => ({ before: card(theme, "#3d5ce0") })) } as const;

export function change(title: string, name: string, rest?: Partial<ReviewedChange>): ReviewedChange {
  return { id: `${title}--${name}`, title, name, kind: "changed", fingerprint: name, ...recoloured, ...rest };
}

export function review(changes: ReviewedChange[], rest?: Partial<Review>): Review {
  return { format: 1, base: { ref: "main", commit: "4f1c9a2" }, only: "", stories: 214, changes, ...rest };
}

/** A comparison whose verdicts last as long as the page. */
export function inMemory(start: Review): Source {
  let now = start;
  return {
    load: async () => now,
    decide: async (storyId, given) => {
      const verdict = given.decision === "undecided" ? undefined : given;
      now = { ...now, changes: now.changes.map((each) => (each.id === storyId ? { ...each, verdict } : each)) };
      return now;
    },
    address: (image) => image.file,
  };
}
