import type { components } from "@/api/schema";
import { Clipped } from "@/ui/Clipped";

export type Snippet = components["schemas"]["SearchSnippet"];

/** The snippet that comes from beneath a task's title, if the title alone did not match. */
export function passageOf(snippets: Snippet[]): Snippet | undefined {
  return snippets.find(({ field }) => field !== "title" && field !== "identifier");
}

/** A task's title, and the line of its description, comment or document that matched. */
export function Found({ title, snippets }: { title: string; snippets: Snippet[] }) {
  const inTitle = snippets.find(({ field }) => field === "title");
  const passage = passageOf(snippets);
  return (
    <span className="flex min-w-0 flex-1 flex-col py-1.5">
      <Clipped>{inTitle ? <Marked snippet={inTitle} /> : title}</Clipped>
      {passage && (
        <span className="flex gap-1.5 text-xs text-muted">
          <Clipped className="max-w-1/3 shrink-0 font-medium">{passage.label}</Clipped>
          <Clipped>
            <Marked snippet={passage} />
          </Clipped>
        </span>
      )}
    </span>
  );
}

function Marked({ snippet: { text, highlights } }: { snippet: Snippet }) {
  return [
    ...highlights.flatMap(({ start, end }, index) => [
      text.slice(highlights[index - 1]?.end ?? 0, start),
      <mark key={start} className="rounded-xs bg-accent/15 font-semibold text-ink">
        {text.slice(start, end)}
      </mark>,
    ]),
    text.slice(highlights.at(-1)?.end ?? 0),
  ];
}
