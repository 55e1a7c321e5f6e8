import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShortcut, wrapIndex } from "@/ui/keyboard";
import { useDocumentTitle } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { ChangeList } from "./ChangeList";
import { ChangeView } from "./ChangeView";
import type { Review, ReviewedChange, Verdict } from "./report";
import type { Source } from "./source";
import { useReview } from "./useReview";
import { VerdictBar } from "./VerdictBar";

const pane =
  "flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden bg-surface md:my-2 md:rounded-xl md:border md:shadow-rest";

export function ReviewScreen({ source }: { source: Source }) {
  useDocumentTitle("Visual review");
  const query = useReview(source);
  const [first] = query.data?.changes ?? [];
  return (
    <div className="flex h-dvh flex-col bg-canvas md:flex-row md:pr-2">
      {query.data && first ? (
        <Changes review={query.data} first={first} address={source.address} decide={query.decide} />
      ) : (
        <Alone>
          <Loaded query={query} what="the comparison">
            {({ stories, base, only }) => (
              <Empty icon={CircleCheck} title="No differences">
                {stories === 1 ? "The one story" : `All ${stories} stories`} {only && `matching “${only}” `}
                {stories === 1 ? "looks" : "look"} exactly as at {base.ref}, in light and dark.
              </Empty>
            )}
          </Loaded>
        </Alone>
      )}
    </div>
  );
}

function Alone({ children }: { children: ReactNode }) {
  return (
    <div className={`${pane} md:ml-2`}>
      <h1 className="flex h-12 shrink-0 items-center border-b px-5 font-medium">Visual review</h1>
      {children}
    </div>
  );
}

interface ChangesProps {
  review: Review;
  first: ReviewedChange;
  address: Source["address"];
  decide: Source["decide"];
}

/** The first change with no verdict, looking from `start` on and then from the top. */
function nextOpen(changes: ReviewedChange[], start: number): ReviewedChange | undefined {
  return [...changes.slice(start), ...changes.slice(0, start)].find((change) => !change.verdict);
}

function Changes({ review, first, address, decide }: ChangesProps) {
  const { changes } = review;
  const [chosen, choose] = useState(() => nextOpen(changes, 0)?.id);
  const change = changes.find(({ id }) => id === chosen) ?? first;
  const index = changes.indexOf(change);
  const step = (by: number) => choose(changes[wrapIndex(index + by, changes.length)]?.id);
  useShortcut(["j"], () => step(1));
  useShortcut(["k"], () => step(-1));

  async function save(verdict: Verdict) {
    const saved = await decide(change.id, verdict);
    const next = verdict.decision === "undecided" ? undefined : nextOpen(saved.changes, index);
    // The reviewer may have moved on meanwhile.
    if (next) choose((now) => (now === chosen ? next.id : now));
  }

  return (
    <>
      <ChangeList review={review} current={change.id} onChoose={choose} />
      <div className={pane}>
        <ChangeView change={change} baseRef={review.base.ref} address={address} />
        <VerdictBar key={change.id} change={change} onDecide={save} />
      </div>
    </>
  );
}
