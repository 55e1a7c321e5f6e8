import { useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { joined, readTranscript, transcriptQuery } from "@/api/runOutput";
import type { TranscriptEntry } from "@/api/types";
import { useToast } from "@/ui/Toasts";
import { useScrolling } from "@/ui/useScrolling";
import { toSteps } from "./steps";

const MORE_STEPS = 200;

/** What the user has gone back to. It stays as it is while the run prints on. */
interface Revealed {
  entries: TranscriptEntry[];
  /** How many of their steps are still hidden. */
  hidden: number;
}

/** The steps to draw of a transcript of any length: the `latest`, and those that the user has asked for. */
export function useSteps(runId: string, latest: number) {
  const toast = useToast();
  // New steps wait for scrolling to end, since laying them out would cost it frames.
  const scrolling = useScrolling();
  const query = useQuery({ ...transcriptQuery(runId), enabled: ({ state }) => !scrolling || !state.data });
  const [revealed, setRevealed] = useState<Revealed>();
  const { entries, steps, leftBehind } = useMemo(() => {
    const end = query.data ?? [];
    const whole = revealed ? joined(revealed.entries, end) : end;
    const entries = whole ?? revealed?.entries ?? [];
    return { entries, steps: toSteps(entries), leftBehind: !whole };
  }, [query.data, revealed]);
  const hidden = revealed?.hidden ?? Math.max(0, steps.length - latest);
  const firstSeq = entries[0]?.seq ?? 1;

  const load = useMutation({
    mutationFn: async (): Promise<Revealed> => {
      const all = (await readTranscript(runId, { beforeSeq: firstSeq })).concat(entries);
      return { entries: all, hidden: Math.max(0, toSteps(all).length - steps.length + hidden - MORE_STEPS) };
    },
    onSuccess: setRevealed,
    onError: (error) => toast({ tone: "bad", content: error.message }),
  });
  const mustLoad = hidden < MORE_STEPS && firstSeq > 1;
  const earlier = {
    /** Unknown if they have yet to be loaded. */
    count: mustLoad ? undefined : Math.min(hidden, MORE_STEPS),
    busy: load.isPending,
    show: () => (mustLoad ? load.mutate() : setRevealed({ entries, hidden: Math.max(0, hidden - MORE_STEPS) })),
  };
  return {
    query,
    steps: steps.slice(hidden),
    earlier: mustLoad || hidden > 0 ? earlier : undefined,
    /** Present once the run has printed so much that its end no longer meets the steps that are drawn. */
    backToEnd: leftBehind ? () => setRevealed(undefined) : undefined,
  };
}
