import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { BudgetNotices } from "@/features/budgets/BudgetNotice";
import { BudgetPanel } from "@/features/budgets/BudgetPanel";
import type { CostReport } from "@/features/budgets/queries";
import { useCompany } from "@/features/company/context";
import { Button, buttonLook } from "@/ui/Button";
import { useNow } from "@/ui/clock";
import { compactNumber, dollars, wholeNumber } from "@/ui/format";
import { Column, Figures, Page, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { Breakdown, type Noun } from "./Breakdown";
import { type Measure, MONEY, SUBSCRIPTION_TOKENS } from "./measures";
import { CUSTOM, DateFields, PeriodSelect } from "./PeriodFields";
import { bounds, type Period, PRESETS, validDate } from "./period";
import { TimeChart } from "./TimeChart";

export function CostsPage() {
  const company = useCompany();
  return (
    <Page title="Costs">
      <Column>
        <BudgetNotices />
        <BudgetPanel scopeType="company" scopeId={company.id} />
        <Spend companyId={company.id} />
      </Column>
    </Page>
  );
}

const MINUTE = 60_000;

function Spend({ companyId }: { companyId: string }) {
  const search = useSearch({ from: "/$prefix/shell/costs" });
  const navigate = useNavigate({ from: "/$prefix/costs" });
  const now = useNow(MINUTE);
  const choice = search.period && (search.period === CUSTOM || PRESETS.has(search.period)) ? search.period : "month";
  const period = PRESETS.get(choice)?.at(now) ?? { from: validDate(search.from), to: validDate(search.to) };
  const choose = (key: string, dates = period) =>
    navigate({ search: { period: key, ...(key === CUSTOM && dates) }, replace: true });
  const backwards = Boolean(period.from && period.to && period.from > period.to);
  const report = useQuery({
    queryKey: ["costs", companyId, "report", period],
    queryFn: async () => {
      const params = { path: { companyId }, query: bounds(period) };
      return { period, ...(await reply(api.GET("/api/companies/{companyId}/costs/report", { params }))) };
    },
    placeholderData: keepPreviousData,
    enabled: !backwards,
  });
  return (
    <Section title="Spend" action={<PeriodSelect value={choice} onChange={choose} />}>
      {choice === CUSTOM && <DateFields period={period} onChange={(dates) => choose(CUSTOM, dates)} />}
      {backwards ? (
        <Nothing>The period ends before it starts.</Nothing>
      ) : (
        <Loaded query={report} what="the spend">
          {(loaded) =>
            loaded.days.length > 0 ? <Charts report={loaded} /> : <Nothing>Nothing was used in this period.</Nothing>
          }
        </Loaded>
      )}
    </Section>
  );
}

function Charts({ report }: { report: CostReport & { period: Period } }) {
  const { total, period } = report;
  const companyId = useCompany().id;
  const [chosen, setChosen] = useState<Measure>();
  const measures = [MONEY, SUBSCRIPTION_TOKENS].filter((each) => each.of(total) > 0);
  const measure = measures.find((each) => each === chosen) ?? measures[0] ?? MONEY;
  const tokens = total.inputTokens + total.cachedInputTokens + total.cacheWriteTokens + total.outputTokens;
  const download = (by: Noun | "day") => (
    <a
      href={`/api/companies/${companyId}/costs/export?${new URLSearchParams({ by, ...bounds(period) })}`}
      target="_blank"
      rel="noreferrer"
      aria-label={`CSV by ${by}`}
      className={`${buttonLook({ variant: "ghost", size: "small" })} -mr-2`}
    >
      <Download /> CSV
    </a>
  );
  const breakdown = (by: Noun, lines: CostReport["agents"]) => (
    <Breakdown by={by} lines={lines} total={measure.of(total)} measure={measure} action={download(by)} />
  );
  return (
    <>
      <Figures
        figures={{
          Spent: dollars(total.costUsd),
          Runs: wholeNumber(total.apiRunCount + total.subscriptionRunCount),
          "All tokens": compactNumber(tokens),
          ...(total.subscriptionTokens > 0 && {
            "Subscription tokens": compactNumber(total.subscriptionTokens),
          }),
        }}
      />
      {measures.length > 1 && (
        <fieldset aria-label="What the charts show" className="flex gap-1">
          {measures.map((each) => (
            <Button
              key={each.label}
              size="small"
              variant={each === measure ? "secondary" : "ghost"}
              aria-pressed={each === measure}
              onClick={() => setChosen(each)}
            >
              {each.label}
            </Button>
          ))}
        </fieldset>
      )}
      <TimeChart days={report.days} period={period} measure={measure} action={download("day")} />
      {measures.length > 0 && (
        <div className="grid gap-3 sm:grid-cols-2">
          {breakdown("agent", report.agents)}
          {breakdown("project", report.projects)}
          {breakdown("model", report.models)}
          {breakdown("task", report.tasks)}
        </div>
      )}
      <p className="text-xs text-muted">
        Days and months are those of UTC. Money is worked out from list prices, so the provider’s bill may differ.
      </p>
    </>
  );
}
