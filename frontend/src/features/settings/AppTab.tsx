import { useQuery } from "@tanstack/react-query";
import { instanceQuery } from "@/api/queries";
import type { Instance } from "@/api/types";
import { DesktopSettings } from "@/features/desktop/DesktopSettings";
import { Tracing } from "@/features/plugins/Tracing";
import { ProgramList } from "@/features/programs/ProgramList";
import { FactList } from "@/ui/FactList";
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
  return (
    <Section title="This computer">
      <FactList facts={{ Version: instance.version, "Data folder": instance.dataDir }} />
      <div className="card">
        <ProgramList programs={instance.programs} />
      </div>
    </Section>
  );
}
