import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Paperclip, Plug, UserRound } from "lucide-react";
import { memo } from "react";
import { textOf } from "@/api/client";
import type { Activity } from "@/api/types";
import { useAgent, useAgents, usePrefix } from "@/features/company/context";
import { pluginsQuery } from "@/features/plugins/queries";
import { fullTime } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { Time } from "@/ui/Time";
import { sentenceOf } from "./sentence";

/** Activity as sentences. Without `relative` each shows its time of day, for use under a date. */
export function ActivityLines({ rows, relative }: { rows: Activity[]; relative?: boolean }) {
  return (
    <ul>
      {rows.map((row) => (
        <Line key={row.id} row={row} relative={relative} />
      ))}
    </ul>
  );
}

const Line = memo(function Line({ row, relative }: { row: Activity; relative?: boolean }) {
  const agents = useAgents().data;
  const pluginKey = textOf(row.details, "pluginKey");
  const plugins = useQuery({ ...pluginsQuery(), enabled: pluginKey !== undefined }).data;
  const { actor, before, subject, after } = sentenceOf(
    row,
    (id) => agents?.find((agent) => agent.id === id)?.name ?? "An agent",
    plugins?.find((plugin) => plugin.pluginKey === pluginKey)?.displayName,
  );
  const Icon = row.actorType === "user" ? UserRound : pluginKey ? Plug : Paperclip;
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
      {relative ? (
        <Time at={row.createdAt} className="pt-px text-xs text-muted" />
      ) : (
        <time
          dateTime={row.createdAt}
          title={fullTime(row.createdAt)}
          className="pt-px text-xs whitespace-nowrap text-muted tabular-nums"
        >
          {new Date(row.createdAt).toLocaleTimeString(undefined, { timeStyle: "short" })}
        </time>
      )}
    </li>
  );
});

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
