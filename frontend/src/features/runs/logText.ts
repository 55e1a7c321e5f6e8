import { textOf } from "@/api/client";

/** What a program printed, from the log's JSON lines. A last line that a page cut short is left for the next page. */
export function logText(content: string): string {
  return content
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      try {
        return textOf(JSON.parse(line), "chunk") ?? "";
      } catch {
        return `${line}\n`;
      }
    })
    .join("");
}
