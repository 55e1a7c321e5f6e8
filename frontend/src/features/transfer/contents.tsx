import { useState } from "react";
import { Button } from "@/ui/Button";
import { plural, wholeNumber } from "@/ui/format";
import type { Counts } from "./source";

const NOUNS: Record<keyof Counts, string> = {
  agents: "agent",
  goals: "goal",
  projects: "project",
  tasks: "task",
  routines: "routine",
  labels: "label",
  comments: "comment",
  documents: "document",
  attachments: "attachment",
};

/** Says what a package holds: "3 agents, 1 project, and 4 tasks". */
export function inWords(counts: Counts): string {
  const kinds = Object.keys(NOUNS) as (keyof Counts)[];
  const parts = kinds.filter((kind) => counts[kind] > 0).map((kind) => plural(counts[kind], NOUNS[kind]));
  return new Intl.ListFormat("en").format(parts) || "Only the company’s name and settings";
}

const FIRST_PAGE = 10;
const NEXT_PAGE = 200;

/** What does not travel with a package, a sentence each. */
export function LeftOut({ sentences }: { sentences: string[] }) {
  const [shown, setShown] = useState(FIRST_PAGE);
  const hidden = sentences.length - shown;
  return (
    <>
      <ul className="list-disc space-y-1 pl-4 text-soft marker:text-muted">
        {sentences.slice(0, shown).map((sentence, index) => (
          <li key={index} className="wrap-anywhere">
            {sentence}
          </li>
        ))}
      </ul>
      {hidden > 0 && (
        <Button size="small" onClick={() => setShown(shown + NEXT_PAGE)}>
          Show {Math.min(hidden, NEXT_PAGE)} more{hidden > NEXT_PAGE && ` of ${wholeNumber(hidden)}`}
        </Button>
      )}
    </>
  );
}
