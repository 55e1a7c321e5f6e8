import { Link } from "@tanstack/react-router";
import { usePrefix } from "@/features/company/context";

/** Names no routine, so that a task's page needs no request for it. */
export function RoutineLink({ id }: { id: string }) {
  return (
    <Link
      to="/$prefix/routines/$id"
      params={{ ...usePrefix(), id }}
      className="rounded-xs underline decoration-line-strong underline-offset-3 hover:text-ink"
    >
      A routine
    </Link>
  );
}
