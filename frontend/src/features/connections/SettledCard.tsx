import { CircleCheck, Unplug } from "lucide-react";
import type { Card } from "@/api/types";
import { Time } from "@/ui/Time";
import { askOf } from "./ask";

/** What became of a connection card, as one line of the task's story. */
export function SettledCard({ card }: { card: Card }) {
  const { provider, agent, account } = askOf(card);
  const wanted = account ? `an ${provider} account` : `a connection to ${provider}`;
  const connected = card.status === "accepted";
  const declined = card.status === "rejected";
  const title = connected
    ? account
      ? `${provider} account connected`
      : `Connected to ${provider}`
    : declined
      ? "Connection declined"
      : "Connection request withdrawn";
  const outcome = connected
    ? "could go on"
    : declined
      ? `was not given ${wanted}`
      : `no longer needs ${wanted} for this task`;
  return (
    <div role="status" className="flex gap-2.5 rounded-lg border bg-sunken px-3 py-2.5">
      {connected ? <CircleCheck className="mt-0.5 text-good" /> : <Unplug className="mt-0.5 text-muted" />}
      <p className="min-w-0 flex-1 text-muted">
        <span className="mr-1.5 font-medium text-ink max-sm:block">{title}</span> <bdi>{agent}</bdi> {outcome}.
      </p>
      <Time at={card.resolvedAt ?? card.updatedAt} className="pt-px text-xs text-muted" />
    </div>
  );
}
