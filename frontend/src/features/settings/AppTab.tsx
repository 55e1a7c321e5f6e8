import { useQuery } from "@tanstack/react-query";
import { instanceQuery } from "@/api/queries";
import type { Instance } from "@/api/types";
import { DesktopSettings } from "@/features/desktop/DesktopSettings";
import { Tracing } from "@/features/plugins/Tracing";
import { ProgramList } from "@/features/programs/ProgramList";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { PriceTable } from "./PriceTable";
import { RunnerTools } from "./RunnerTools";
import { RunSettings } from "./RunSettings";

/** What holds for every company on this computer. */
export function AppTab() {
  return (
    <>
      <Loaded query={useQuery(instanceQuery)} what="this computer’s settings">
        {(instance) => (
          <>
            {instance.capabilities.window && <DesktopSettings />}
            <RunSettings instance={instance} />
            <RunnerTools />
            <Tracing />
            <About instance={instance} />
          </>
        )}
      </Loaded>
      <PriceTable />
    </>
  );
}

function About({ instance }: { instance: Instance }) {
  const facts = [
    ["Version", instance.version],
    ["Data folder", instance.dataDir],
  ];
  return (
    <Section title="This computer">
      <dl className="card divide-y">
        {facts.map(([label, value]) => (
          <div key={label} className="flex gap-4 px-4 py-2.5">
            <dt className="w-24 shrink-0 text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
      <div className="card">
        <ProgramList programs={instance.programs} />
      </div>
    </Section>
  );
}
