import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { MARKS } from "@/features/health/Checks";
import { Button } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { Output } from "@/ui/Output";
import { Figures, List, Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { Time } from "@/ui/Time";
import { healthQuery, type Plugin } from "./queries";
import { troubleOf } from "./standing";

const CHECKS: Record<string, string> = { worker: "Its program", plugin: "Its own check", config: "Settings" };

export function HealthTab({ plugin }: { plugin: Plugin }) {
  const health = useQuery(healthQuery(plugin));
  const { status, startedAt, totalCrashes, lastCrash, lastCrashAt, nextRestartAt } = plugin.worker;
  return (
    <>
      <Figures
        figures={{
          Started: status === "running" && startedAt ? <Time at={startedAt} /> : "Not running",
          Crashes: totalCrashes,
          "Last crash": lastCrashAt ? <Time at={lastCrashAt} /> : "None",
          ...(status === "backoff" && nextRestartAt && { "Next restart": <Time at={nextRestartAt} ticking /> }),
        }}
      />
      <Section
        title="Checks"
        action={
          health.data && (
            <Button size="small" icon={RotateCw} busy={health.isFetching} onClick={() => health.refetch()}>
              Check again
            </Button>
          )
        }
      >
        {health.data && <FormError error={health.error} />}
        <Loaded query={health} what="its health">
          {({ checks }) => (
            <List>
              {checks.map(({ name, passed, message }) => (
                <li key={name + message} className="flex gap-3 px-4 py-2.5">
                  {passed ? MARKS.ok : MARKS.failed}
                  <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere sm:grid-cols-[8rem_minmax(0,1fr)]">
                    <p className="font-medium">{CHECKS[name] ?? name}</p>
                    <p className={passed ? "text-muted" : undefined}>{message}</p>
                  </div>
                </li>
              ))}
            </List>
          )}
        </Loaded>
      </Section>
      {lastCrash && lastCrash !== troubleOf(plugin) && (
        <Section title="Last crash">
          <Output label="What happened" tall>
            {lastCrash}
          </Output>
        </Section>
      )}
    </>
  );
}
