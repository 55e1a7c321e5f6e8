import { useQuery } from "@tanstack/react-query";
import { isRecord, textOf } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAgent } from "@/features/company/context";
import { environmentsQuery } from "@/features/environments/queries";
import { ModelName } from "@/features/models/ModelName";
import { Fold } from "@/ui/Fold";
import { Markdown } from "@/ui/Markdown";
import { factsOf } from "./describe";

/** What a request would grant, in plain sight. */
export function Particulars({ approval: { type, payload, companyId } }: { approval: Approval }) {
  const manager = useAgent(textOf(payload, "reportsTo"));
  const whereItRuns = usePlaceName(companyId, payload);
  if (type === "budget_override_required") return <Facts of={{ budgetOf: payload.name }} />;
  if (type !== "hire_agent" && type !== "change_agent") {
    const prose = ["summary", "plan", "message"].find((field) => textOf(payload, field));
    const shown = new Set([prose, type === "start_routine" ? "name" : textOf(payload, "title") && "title"]);
    return (
      <>
        {prose && <Markdown text={String(payload[prose])} small />}
        <Facts of={Object.fromEntries(Object.entries(payload).filter(([field]) => !shown.has(field)))} />
      </>
    );
  }
  const { reasons, role, icon, budgetMonthlyCents, runtimeConfig, name: _inTitle, ...main } = payload;
  const minor = { role, icon, budgetMonthlyCents, runtimeConfig };
  return (
    <>
      {Array.isArray(reasons) && reasons.length > 0 && (
        <p>This needs you because it {new Intl.ListFormat("en").format(reasons.map(String))}.</p>
      )}
      <Facts of={{ ...main, reportsTo: manager?.name, whereItRuns }} />
      {factsOf(minor).length > 0 && (
        <Fold summary="More details" className="-ml-1.5">
          <div className="pt-1 pl-1.5">
            <Facts of={minor} />
          </div>
        </Fold>
      )}
    </>
  );
}

/** The environment that a hire names or that a change moves to, whose id would say nothing. */
function usePlaceName(companyId: string, { change, defaultEnvironmentId }: Approval["payload"]): string | undefined {
  const id = isRecord(change) ? change.defaultEnvironmentId : (defaultEnvironmentId ?? undefined);
  const environments = useQuery({ ...environmentsQuery(companyId), enabled: id !== undefined }).data;
  return environments?.find((each) => each.id === id || (id === null && each.isDefault))?.name;
}

function Facts({ of }: { of: object }) {
  return (
    <dl className="grid gap-x-4 empty:hidden sm:grid-cols-[fit-content(45%)_1fr] sm:gap-y-1">
      {factsOf(of).map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="wrap-anywhere text-muted">{label}</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap text-ink max-sm:mb-1.5">
            <bdi>{/(^|› )Model$/.test(label) && value.includes("/") ? <ModelName setting={value} /> : value}</bdi>
          </dd>
        </div>
      ))}
    </dl>
  );
}
