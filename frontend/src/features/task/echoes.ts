import type { Comment, Run, Thread, Wait } from "@/api/types";

/** A thread's comments and runs, without those that only repeat a connection card or the wait's notice. */
export function withoutEchoes(
  { comments, runs, interactions }: Pick<Thread, "comments" | "runs" | "interactions">,
  wait: Wait | null | undefined,
): { comments: Comment[]; runs: Run[] } {
  const last = comments.at(-1);
  const echoes = (comment: Comment) =>
    comment.authorType === "system" &&
    ((comment === last && comment.body === wait?.message) ||
      interactions.some(({ summary }) => summary === comment.body));
  const onlyRaisedCard = ({ id, errorCode }: Run) =>
    errorCode === "configuration_incomplete" && interactions.some(({ sourceRunId }) => sourceRunId === id);
  return { comments: comments.filter((comment) => !echoes(comment)), runs: runs.filter((run) => !onlyRaisedCard(run)) };
}
