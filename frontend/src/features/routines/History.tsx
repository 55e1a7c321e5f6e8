import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleSlash, Hourglass, Merge } from "lucide-react";
import { useState } from "react";
import { useAgentName } from "@/features/company/context";
import { TaskLink } from "@/features/tasks/TaskLink";
import { Button } from "@/ui/Button";
import { plural } from "@/ui/format";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { Time } from "@/ui/Time";
import { type Firing, historyQuery, type Routine } from "./queries";

const FIRST_ROWS = 20;
const MOST_ROWS = 200;

export function History({ routine }: { routine: Routine }) {
  const [limit, setLimit] = useState(FIRST_ROWS);
  return (
    <Section title="History">
      <Loaded query={useQuery(historyQuery(routine.id, limit))} what="the history">
        {(firings) =>
          firings.length === 0 ? (
            <Nothing>It hasn’t fired yet.</Nothing>
          ) : (
            <>
              <List>
                {firings.map((firing) => (
                  <FiringRow key={firing.id} firing={firing} />
                ))}
              </List>
              {firings.length === limit && limit < MOST_ROWS && (
                <Button onClick={() => setLimit(MOST_ROWS)}>Show earlier</Button>
              )}
              {firings.length === MOST_ROWS && <p className="text-muted">These are the latest {MOST_ROWS}.</p>}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function FiringRow({ firing }: { firing: Firing }) {
  const agentName = useAgentName(firing.firedByAgentId);
  const { source, status, missed, linkedIssue } = firing;
  const madeTask = linkedIssue && status !== "coalesced" && status !== "skipped";
  const cause = {
    schedule: missed > 0 && status !== "skipped" ? "Catching up" : "Schedule",
    webhook: "Webhook",
    manual: firing.firedByAgentId ? agentName : "You",
    api: firing.firedByAgentId ? agentName : "API",
  }[source];
  return (
    <li className="flex items-center gap-3 py-1.5 pr-4 pl-2">
      <div className="min-w-0 flex-1">
        {madeTask ? <TaskLink task={linkedIssue} numbered /> : <Outcome firing={firing} />}
      </div>
      <bdi className="max-w-24 truncate text-xs text-muted max-sm:hidden">{cause}</bdi>
      <Time at={firing.triggeredAt} className="min-w-14 text-right text-xs text-muted" />
    </li>
  );
}

function Outcome({ firing }: { firing: Firing }) {
  const Icon = { received: Hourglass, coalesced: Merge, failed: CircleAlert }[firing.status as string] ?? CircleSlash;
  return (
    <p className="flex gap-2 px-2 py-1 text-soft">
      <Icon className={`mt-0.5 ${firing.status === "failed" ? "text-bad" : "text-muted"}`} />
      <span className="min-w-0">{sentenceOf(firing)}</span>
    </p>
  );
}

function sentenceOf({ status, missed, failureReason, linkedIssue }: Firing): string {
  const other = linkedIssue?.identifier ?? "a task";
  switch (status) {
    case "received":
      return "Missed, and waiting for its turn.";
    case "coalesced":
      return `Merged into ${other}, which was under way.`;
    case "skipped":
      if (!failureReason) return `Skipped, because ${other} was under way.`;
      return `Skipped${missed > 1 ? ` ${plural(missed, "time")}` : ""}. ${failureReason}`;
    case "failed":
      return `Couldn’t start. ${failureReason}`;
    default:
      return "Its task was deleted.";
  }
}
