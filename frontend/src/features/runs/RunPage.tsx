import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/api/client";
import { runQuery } from "@/api/queries";
import { taskQuery } from "@/api/tasks";
import type { Run } from "@/api/types";
import { useAgentName, usePrefix } from "@/features/company/context";
import { TaskLink } from "@/features/tasks/TaskLink";
import { compactNumber, dollars, fullTime } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { Column, Figures, Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { Stopwatch } from "@/ui/Time";
import { causeOf, costOf, isLive, lengthOf, onSubscription, stateOf, tokensOf } from "./facts";
import { PrunedLog } from "./PrunedLog";
import { RawLog } from "./RawLog";
import { RunAccount } from "./RunAccount";
import { OpenFolderButton, StopButton } from "./RunActions";
import { Transcript } from "./Transcript";

const STEPS_SHOWN = 200;

export function RunPage() {
  const { prefix, urlKey, runId } = useParams({ from: "/$prefix/shell/agents/$urlKey/runs/$runId" });
  const run = useQuery(runQuery(runId));
  const name = useAgentName(run.data?.agentId);
  return (
    <Page
      title="Run"
      parent={
        <Link to="/$prefix/agents/$urlKey" params={{ prefix, urlKey }} activeOptions={{ exact: true }}>
          {run.data ? name : "Agent"}
        </Link>
      }
      actions={
        run.data && (
          <>
            {run.data.startedAt && <OpenFolderButton runId={runId} />}
            {isLive(run.data) && <StopButton runId={runId} />}
          </>
        )
      }
    >
      <Loaded query={run} what="this run">
        {(loaded) => <RunReport run={loaded} agentName={name} />}
      </Loaded>
    </Page>
  );
}

function RunReport({ run, agentName }: { run: Run; agentName: string }) {
  const params = usePrefix();
  const [tab, setTab] = useState<string>();
  const taskId = textOf(run.contextSnapshot, "issueId");
  const task = useQuery({ ...taskQuery(taskId ?? ""), enabled: !!taskId }).data;
  const { verb, tone } = stateOf(run);
  const runner = run.runtimeMode === "native" ? "Native run, with typed tools" : undefined;
  const context = [causeOf(run), fullTime(run.createdAt), textOf(run.usageJson, "model"), runner];
  return (
    <Column>
      <div className="space-y-4">
        <div>
          <h1 className="text-xl font-semibold">
            <bdi>{agentName}</bdi> {run.status === "succeeded" ? "finished a run" : verb}
          </h1>
          <p className="mt-1 text-muted">{context.filter(Boolean).join(" · ")}</p>
          {task && <TaskLink task={task} className="mt-2 -ml-2 w-fit max-w-full" />}
        </div>
        {run.error && <Notice tone={tone === "bad" ? "bad" : "calm"} icon={CircleAlert} title={run.error} />}
        <Figures
          figures={{
            Time: lengthOf(run) ?? (run.startedAt ? <Stopwatch since={run.startedAt} /> : "Not started"),
            Cost: onSubscription(run) ? "In your plan" : dollars(costOf(run)),
            "Tokens read": compactNumber(tokensOf(run).read),
            "Tokens written": compactNumber(tokensOf(run).written),
          }}
        />
        <RunAccount run={run} />
        {run.usageJson?.unknownModel === true && !onSubscription(run) && (
          <p className="text-muted">
            This model has no known price, so its provider’s highest rate was counted. You can set one in{" "}
            <Link to="/$prefix/settings" search={{ tab: "app" }} params={params} className="link">
              Settings
            </Link>
            .
          </p>
        )}
      </div>
      {run.logPrunedAt ? (
        <PrunedLog at={run.logPrunedAt} />
      ) : (
        <Tabs
          label="Run output"
          selected={tab}
          onSelect={setTab}
          tabs={[
            { key: "transcript", label: "Transcript", content: <Transcript run={run} latest={STEPS_SHOWN} /> },
            { key: "log", label: "Raw log", content: <RawLog runId={run.id} /> },
          ]}
        />
      )}
    </Column>
  );
}
