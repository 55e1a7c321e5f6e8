import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { History, Paperclip, UserRound } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/api/client";
import { activityQuery } from "@/api/queries";
import type { Activity } from "@/api/types";
import { useAgent, useAgents, useCompany, usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { useNow } from "@/ui/clock";
import { dayName, fullTime } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { Column, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { sentenceOf } from "./sentence";

const FIRST_ROWS = 100;
const MOST_ROWS = 500;

export function ActivityPage() {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const activity = useQuery({ ...activityQuery(useCompany().id, limit), placeholderData: keepPreviousData });
  const now = useNow(60_000);
  return (
    <Page title="Activity">
      <Column>
        <Loaded query={activity} what="the activity">
          {(rows) => {
            if (rows.length === 0) {
              return (
                <Empty icon={History} title="Nothing has happened yet">
                  Whatever you and your agents do is recorded here.
                </Empty>
              );
            }
            const days = new Map<string, Activity[]>();
            for (const row of rows) {
              const day = dayName(row.createdAt, now);
              days.set(day, [...(days.get(day) ?? []), row]);
            }
            return [...days].map(([day, ofDay]) => (
              <Section key={day} title={day}>
                <ul>
                  {ofDay.map((row) => (
                    <Line key={row.id} row={row} />
                  ))}
                </ul>
              </Section>
            ));
          }}
        </Loaded>
        {activity.data?.length === FIRST_ROWS && (
          <Button onClick={() => setLimit(MOST_ROWS)}>Show earlier activity</Button>
        )}
        {activity.data?.length === MOST_ROWS && <p className="text-muted">These are the latest {MOST_ROWS} entries.</p>}
      </Column>
    </Page>
  );
}

function Line({ row }: { row: Activity }) {
  const agents = useAgents().data;
  const { actor, before, subject, after } = sentenceOf(
    row,
    (id) => agents?.find((agent) => agent.id === id)?.name ?? "An agent",
  );
  const Icon = row.actorType === "user" ? UserRound : Paperclip;
  return (
    <li className="flex gap-2.5 border-t py-2.5">
      <span className="mt-px">
        {row.actorType === "agent" ? (
          <Avatar name={actor} />
        ) : (
          <span className="grid size-4.5 place-items-center rounded-full bg-pressed text-soft">
            <Icon className="size-3" />
          </span>
        )}
      </span>
      <p className="min-w-0 flex-1 text-soft">
        <bdi className="font-medium text-ink">{actor}</bdi> {before}
        {subject && (
          <bdi>
            <Subject row={row} name={subject} />
          </bdi>
        )}
        {after}
      </p>
      <time
        dateTime={row.createdAt}
        title={fullTime(row.createdAt)}
        className="pt-px text-xs whitespace-nowrap text-muted tabular-nums"
      >
        {new Date(row.createdAt).toLocaleTimeString(undefined, { timeStyle: "short" })}
      </time>
    </li>
  );
}

function Subject({ row, name }: { row: Activity; name: string }) {
  const params = usePrefix();
  const identifier = textOf(row.details, "identifier");
  const urlKey = useAgent(row.entityId)?.urlKey;
  const linked =
    "rounded-xs font-medium text-ink underline decoration-line-strong underline-offset-3 hover:decoration-ink";
  if (identifier) {
    return (
      <Link to="/$prefix/issues/$identifier" params={{ ...params, identifier }} className={linked}>
        {name}
      </Link>
    );
  }
  if (urlKey) {
    return (
      <Link to="/$prefix/agents/$urlKey" params={{ ...params, urlKey }} className={linked}>
        {name}
      </Link>
    );
  }
  return <span className="font-medium text-ink">{name}</span>;
}
