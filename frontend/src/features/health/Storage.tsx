import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { SelectField } from "@/ui/fields";
import { fileSize, plural } from "@/ui/format";
import { Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";
import { Loaded } from "@/ui/states";
import { type Usage, usageQuery } from "./queries";

const KINDS: Record<Usage["shares"][number]["kind"], string> = {
  database: "Database",
  attachments: "Attachments",
  run_logs: "Run logs",
  worktrees: "Tasks’ worktrees",
  workspaces: "Agents’ workspaces",
  agents: "Agents’ own files",
  programs: "Agent programs",
  plugins: "Plugins",
  backups: "Backups",
  app_log: "The app’s log",
  other: "Other",
};

const FOR_GOOD = 0;
const USUAL_DAYS = [7, 30, 90, 365];

export function Storage() {
  const usage = useQuery(usageQuery);
  const { data } = usage;
  const free = typeof data?.freeBytes === "number" ? ` · ${fileSize(data.freeBytes)} free` : "";
  return (
    <Section title="Storage" description={data && `${fileSize(data.totalBytes)} in the data folder${free}`}>
      <Loaded query={usage} what="what takes the space">
        {(loaded) => (
          <>
            <Shares shares={loaded.shares} />
            <Retention days={loaded.runLogDays} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Shares({ shares }: Pick<Usage, "shares">) {
  const largest = Math.max(...shares.map(({ bytes }) => bytes));
  return (
    <dl className="card space-y-2.5 p-4">
      {shares.map(({ kind, bytes }) => (
        <div key={kind} className="flex items-center gap-3">
          <dt className="w-36 shrink-0 sm:w-44">{KINDS[kind]}</dt>
          <dd className="flex min-w-0 flex-1 items-center gap-3">
            <span aria-hidden className="h-1.5 flex-1 rounded-full bg-sunken">
              <span
                className="block h-full min-w-1.5 rounded-full bg-accent"
                style={{ width: `${(100 * bytes) / largest}%` }}
              />
            </span>
            <span className="w-18 text-right whitespace-nowrap text-muted tabular-nums">{fileSize(bytes)}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Retention({ days }: { days: number }) {
  const client = useQueryClient();
  const draft = useDraft("retention", { days });
  const chosen = draft.value.days;
  const save = useAction(() => reply(api.PATCH("/api/instance/storage", { body: { runLogDays: chosen } })), {
    inline: true,
    onDone: (usage) => {
      client.setQueryData(usageQuery.queryKey, usage);
      draft.clear();
    },
  });
  const periods = [...new Set([...USUAL_DAYS, days, chosen])]
    .filter((period) => period !== FOR_GOOD)
    .sort((a, b) => a - b);
  const shorter = chosen !== FOR_GOOD && (days === FOR_GOOD || chosen < days);
  return (
    <Form onSubmit={save.run} busy={save.busy} className="card space-y-4 p-4">
      <SelectField
        label="Keep run logs"
        hint={
          shorter
            ? `Saving removes the logs and transcripts of runs that ended over ${plural(chosen, "day")} ago. That cannot be undone.`
            : "Only a run’s log and transcript are pruned. Its result and cost stay, as does everything on its task."
        }
        value={chosen}
        onChange={(event) => draft.change({ days: Number(event.target.value) })}
        className="[&>div]:w-40"
      >
        {periods.map((period) => (
          <option key={period} value={period}>
            For {plural(period, "day")}
          </option>
        ))}
        <option value={FOR_GOOD}>Forever</option>
      </SelectField>
      <SaveBar draft={draft} save={save} />
    </Form>
  );
}
