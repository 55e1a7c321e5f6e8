import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useState } from "react";
import { Button } from "@/ui/Button";
import { Select } from "@/ui/fields";
import { fullTime } from "@/ui/format";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { type LogLine, logQuery, type Plugin } from "./queries";

const FIRST_LINES = 200;
const MOST_LINES = 1000;

const LEVELS: Record<LogLine["level"], { label: string; look?: string }> = {
  error: { label: "Error", look: "text-bad" },
  warn: { label: "Warning", look: "text-warn" },
  info: { label: "Info" },
  debug: { label: "Debug" },
  metric: { label: "Metric" },
  stdout: { label: "Output" },
  stderr: { label: "Error output" },
};

export function LogTab({ plugin }: { plugin: Plugin }) {
  const [level, setLevel] = useState("");
  const [limit, setLimit] = useState(FIRST_LINES);
  return (
    <Section
      title="Log"
      description="Newest first, since the app started."
      action={
        <div className="shrink-0">
          <Select aria-label="Level" value={level} onChange={(event) => setLevel(event.target.value)}>
            <option value="">All levels</option>
            {Object.entries(LEVELS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </div>
      }
    >
      <Loaded query={useQuery(logQuery(plugin, level, limit))} what="its log">
        {(lines) =>
          lines.length === 0 ? (
            <Nothing>{level ? "Nothing at this level." : "It has logged nothing yet."}</Nothing>
          ) : (
            <>
              <List>
                {lines.map((line) => (
                  <Line key={line.id} line={line} />
                ))}
              </List>
              {lines.length === FIRST_LINES && limit === FIRST_LINES && (
                <Button onClick={() => setLimit(MOST_LINES)}>Show earlier</Button>
              )}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

function Line({ line: { level, message, meta, createdAt } }: { line: LogLine }) {
  const { label, look } = LEVELS[level];
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 px-4 py-1.5 text-xs sm:grid-cols-[auto_4.5rem_minmax(0,1fr)]">
      <time dateTime={createdAt} title={fullTime(createdAt)} className="text-muted tabular-nums">
        {TIME_OF_DAY.format(new Date(createdAt))}
      </time>
      <span className={clsx("font-medium", look ?? "text-muted")}>{label}</span>
      <p className="font-mono [font-variant-ligatures:none] wrap-anywhere whitespace-pre-wrap max-sm:col-span-2">
        <bdi>{message}</bdi>
        {Object.entries(meta ?? {}).map(([name, value]) => (
          <bdi key={name} className="text-muted">
            {`  ${name}=${typeof value === "string" ? value : JSON.stringify(value)}`}
          </bdi>
        ))}
      </p>
    </li>
  );
}
