import { useCallback, useEffect, useRef, useState } from "react";
import type { Review, Verdict } from "./report";
import type { Source } from "./source";

/** Loads a review, and again whenever the window is returned to, since it may have been captured anew. */
export function useReview(source: Source) {
  const [data, setData] = useState<Review>();
  const [error, setError] = useState<Error | null>(null);
  const queue = useRef<Promise<unknown>>(Promise.resolve());

  // Calls go one at a time, so that an older reply never replaces a newer one.
  const inTurn = useCallback((call: () => Promise<Review>) => {
    const reply = queue.current.then(call).then((review) => {
      setData(review);
      return review;
    });
    queue.current = reply.catch(() => {});
    return reply;
  }, []);

  const refetch = useCallback(() => {
    setError(null);
    inTurn(source.load).catch(setError);
  }, [inTurn, source]);

  useEffect(() => {
    refetch();
    window.addEventListener("focus", refetch);
    return () => window.removeEventListener("focus", refetch);
  }, [refetch]);

  async function decide(storyId: string, verdict: Verdict): Promise<Review> {
    try {
      return await inTurn(() => source.decide(storyId, verdict));
    } catch (refusal) {
      refetch();
      throw refusal;
    }
  }

  return { data, error, refetch, decide };
}
