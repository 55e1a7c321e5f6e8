import { useQuery } from "@tanstack/react-query";
import { Zap } from "lucide-react";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { duration } from "@/ui/format";
import { Badge, type BadgeTone } from "@/ui/marks";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { Time } from "@/ui/Time";
import { type Job, type JobRun, jobRunsQuery, jobsQuery, type Plugin } from "./queries";
import { stateOf } from "./standing";

const FIRST_RUNS = 5;
const MOST_RUNS = 100;

const ENDINGS: Record<JobRun["status"], { label: string; tone: BadgeTone }> = {
  running: { label: "Running", tone: "accent" },
  succeeded: { label: "Finished", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  cancelled: { label: "Stopped", tone: "plain" },
};

export function JobsTab({ plugin }: { plugin: Plugin }) {
  const live = stateOf(plugin) === "running";
  return (
    <Loaded query={useQuery(jobsQuery(plugin.id))} what="its jobs">
      {(jobs) => (
        <>
          {jobs.length === 0 && (
            <Nothing>
              {live ? "This plugin has no jobs." : "No jobs. Any that it has appear once it has started."}
            </Nothing>
          )}
          {jobs.length > 0 && !live && <Nothing>Its jobs run only while the plugin is running.</Nothing>}
          {jobs.map((job) => (
            <JobSection key={job.id} job={job} live={live} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function JobSection({ job, live }: { job: Job; live: boolean }) {
  const [limit, setLimit] = useState(FIRST_RUNS);
  const path = { id: job.pluginId, jobId: job.id };
  const run = useAction(() => reply(api.POST("/api/plugins/{id}/jobs/{jobId}/trigger", { params: { path } })));
  return (
    <Section
      title={job.displayName}
      description={
        <>
          {job.description && <span className="block">{job.description}</span>}
          {job.scheduleWords || "Runs only when you ask"}
          {/\d:\d\d/.test(job.scheduleWords) && " UTC"}
          {live && job.nextRunAt && (
            <>
              {" · next "}
              <Time at={job.nextRunAt} />
            </>
          )}
        </>
      }
      action={
        <Button
          size="small"
          icon={Zap}
          disabled={!live}
          busy={run.busy || job.lastRun?.status === "running"}
          onClick={() => run.run()}
        >
          Run now
        </Button>
      }
    >
      <Loaded query={useQuery(jobRunsQuery(job, limit))} what="its history">
        {(runs) =>
          runs.length === 0 ? (
            <Nothing>It hasn’t run yet.</Nothing>
          ) : (
            <>
              <List>
                {runs.map((one) => (
                  <RunRow key={one.id} run={one} />
                ))}
              </List>
              {runs.length === FIRST_RUNS && limit === FIRST_RUNS && (
                <Button size="small" onClick={() => setLimit(MOST_RUNS)}>
                  Show earlier
                </Button>
              )}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function RunRow({ run }: { run: JobRun }) {
  const { label, tone } = ENDINGS[run.status];
  return (
    <li className="space-y-1 px-4 py-2">
      <div className="flex items-center gap-3">
        <span className="flex w-18 shrink-0">
          <Badge tone={tone}>{label}</Badge>
        </span>
        <span className="min-w-0 flex-1 truncate text-soft">
          {run.trigger === "manual" ? "By hand" : "On schedule"}
        </span>
        {run.durationMs !== null && (
          <span className="text-xs whitespace-nowrap text-muted tabular-nums">
            {run.durationMs < 1000 ? `${run.durationMs} ms` : duration(run.durationMs)}
          </span>
        )}
        <Time at={run.startedAt} className="min-w-14 text-right text-xs text-muted" />
      </div>
      {run.error && <p className="wrap-anywhere whitespace-pre-wrap text-soft sm:pl-21">{run.error}</p>}
    </li>
  );
}
