import type { Label } from "@/api/tasks";

export const COLOURS = {
  Blue: "#4a7be6",
  Red: "#dc5450",
  Green: "#3aa56f",
  Yellow: "#dfab2e",
  Purple: "#9366d9",
  Orange: "#e67f38",
  Teal: "#2ba5b0",
  Pink: "#db62a6",
  Grey: "#8a8d97",
};

/** The first of the colours that the fewest labels have. */
export function freshColour(labels: Label[]): string {
  const uses = (colour: string) => labels.filter(({ color }) => color === colour).length;
  return Object.values(COLOURS).reduce((best, colour) => (uses(colour) < uses(best) ? colour : best));
}
