import { useQuery } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import type { components } from "@/api/schema";
import { useAction } from "@/api/useAction";
import { Section } from "@/ui/Page";
import { SwitchRow } from "@/ui/SettingRow";
import { Loaded } from "@/ui/states";

type Switches = components["schemas"]["ToolSwitches"];

const SWITCHES = [
  {
    name: "apiTools",
    title: "Use the API",
    detail: "For what their other tools don’t cover, such as labels, goals and colleagues’ instructions.",
  },
  { name: "hiring", title: "Hire agents", detail: "Hires still wait for your approval where that is needed." },
] as const;

/** The switches of one company, or with no `companyId` those of every company on this computer. */
export function RunnerTools({ companyId }: { companyId?: string }) {
  const query = useQuery({
    queryKey: ["instance", "runner-tools", companyId ?? null],
    queryFn: () =>
      reply(
        companyId
          ? api.GET("/api/companies/{companyId}/runner-tools", inCompany(companyId))
          : api.GET("/api/instance/runner-tools"),
      ),
  });
  return (
    <Section
      title="Native runner tools"
      description={`What agents on the native runner may do in ${companyId ? "this" : "any"} company. A change holds at once, even during a run.`}
    >
      <Loaded query={query} what="the tools’ settings">
        {(switches) => (
          <div className="card divide-y">
            {SWITCHES.map((which) => (
              <ToolSwitch key={which.name} which={which} switches={switches} companyId={companyId} />
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

interface ToolSwitchProps {
  which: (typeof SWITCHES)[number];
  switches: Switches;
  companyId?: string;
}

function ToolSwitch({ which, switches, companyId }: ToolSwitchProps) {
  const { on, overruled } = switches[which.name];
  const change = useAction(
    (wanted: boolean) => {
      const body = { [which.name]: wanted };
      return reply(
        companyId
          ? api.PATCH("/api/companies/{companyId}/runner-tools", { ...inCompany(companyId), body })
          : api.PATCH("/api/instance/runner-tools", { body }),
      );
    },
    { inline: true },
  );
  const reason = switches.variable ? (
    <>
      Kept off by the variable <code className="wrap-anywhere font-mono text-xs">{switches.variable}</code>.
    </>
  ) : (
    "Off for every company. Turn it on in the App tab."
  );
  return (
    <SwitchRow
      title={which.title}
      detail={overruled ? reason : which.detail}
      on={on && !overruled}
      locked={overruled}
      change={change}
    />
  );
}
