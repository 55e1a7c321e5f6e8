import { MessageSquareText } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { arrowStep, wrapIndex } from "@/ui/keyboard";
import { Kbd } from "@/ui/marks";
import { KindBadge, VerdictIcon } from "./marks";
import type { Review, ReviewedChange } from "./report";

interface ChangeListProps {
  review: Review;
  current: string;
  onChoose: (id: string) => void;
}

export function ChangeList({ review, current, onChoose }: ChangeListProps) {
  const { base, only, stories, changes } = review;
  function onKeyDown(event: KeyboardEvent) {
    const step = arrowStep(event);
    const next = changes[wrapIndex(changes.findIndex(({ id }) => id === current) + step, changes.length)];
    if (step === 0 || !next) return;
    event.preventDefault();
    onChoose(next.id);
  }
  return (
    <nav aria-label="Changes" className="flex max-h-[34dvh] shrink-0 flex-col max-md:border-b md:max-h-none md:w-68">
      <div className="px-4 pt-3 pb-2 md:px-5 md:pt-5">
        <h1 className="text-base font-semibold">Visual review</h1>
        <p title={base.commit} className="line-clamp-3 text-xs text-muted">
          {changes.length} of {stories} {stories === 1 ? "story" : "stories"}
          {only && ` matching “${only}”`}, against <span className="font-mono">{base.ref}</span>
        </p>
        <Progress changes={changes} />
      </div>
      <ul onKeyDown={onKeyDown} className="min-h-0 flex-1 space-y-px overflow-y-auto px-1.5 pb-2 md:px-2.5">
        {changes.map((change, index) => (
          <li key={change.id}>
            {change.title !== changes[index - 1]?.title && (
              <p title={change.title} className="mt-3 mb-1 truncate px-2.5 text-xs font-medium text-muted">
                {change.title.replaceAll("/", " / ")}
              </p>
            )}
            <Row change={change} current={change.id === current} onChoose={() => onChoose(change.id)} />
          </li>
        ))}
      </ul>
      <p className="flex items-center gap-1.5 px-5 py-4 text-xs text-muted max-md:hidden">
        <Kbd>J</Kbd> Next <span className="w-2" /> <Kbd>K</Kbd> Previous
      </p>
    </nav>
  );
}

function Progress({ changes }: { changes: ReviewedChange[] }) {
  const count = (decision: string) => changes.filter(({ verdict }) => verdict?.decision === decision).length;
  const [accepted, rejected] = [count("accepted"), count("rejected")];
  const left = changes.length - accepted - rejected;
  return (
    <>
      <div className="mt-3 flex h-1 overflow-hidden rounded-full bg-pressed">
        <span className="bg-good transition-[flex-grow]" style={{ flexGrow: accepted }} />
        <span className="bg-bad transition-[flex-grow]" style={{ flexGrow: rejected }} />
        <span className="transition-[flex-grow]" style={{ flexGrow: left }} />
      </div>
      <p role="status" className="mt-1.5 flex flex-wrap justify-between gap-x-2 text-xs text-muted tabular-nums">
        <span className="font-medium text-ink">{left === 0 ? "All reviewed" : `${left} to review`}</span> {accepted}{" "}
        accepted, {rejected} rejected
      </p>
    </>
  );
}

function Row({ change, current, onChoose }: { change: ReviewedChange; current: boolean; onChoose: () => void }) {
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!current) return;
    const row = element.current;
    row?.parentElement?.scrollIntoView({ block: "nearest" });
    if (row?.closest("ul")?.contains(document.activeElement)) row.focus();
  }, [current]);
  const kind = change.afterFailure ? "failed" : change.kind;
  return (
    <button
      ref={element}
      type="button"
      title={change.name}
      tabIndex={current ? 0 : -1}
      aria-current={current || undefined}
      onClick={onChoose}
      className="flex h-7.5 w-full items-center gap-2.5 rounded-md px-2.5 text-left font-medium text-soft -outline-offset-2 hover:bg-hover aria-[current]:bg-pressed aria-[current]:text-ink"
    >
      <VerdictIcon verdict={change.verdict} />
      <span className="flex-1 truncate">{change.name}</span>
      {change.verdict?.note && <MessageSquareText role="img" aria-label="Has a note" className="size-3.5 text-muted" />}
      {kind !== "changed" && <KindBadge kind={kind} />}
    </button>
  );
}
