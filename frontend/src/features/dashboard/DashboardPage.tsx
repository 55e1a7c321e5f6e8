import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, inCompany, reply } from "@/api/client";
import { ActivityLines } from "@/features/activity/ActivityLines";
import { activityQuery } from "@/features/activity/queries";
import { BudgetWarnings } from "@/features/budgets/BudgetNotice";
import { useCompany, usePrefix } from "@/features/company/context";
import { InboxList } from "@/features/inbox/InboxList";
import { inboxQuery } from "@/features/inbox/queries";
import { buttonLook } from "@/ui/Button";
import { dollars, wholeNumber } from "@/ui/format";
import { Column, Figures, Page, Section } from "@/ui/Page";
import { Loaded, Nothing, together } from "@/ui/states";
import { RunChart } from "./RunChart";
import { Spend } from "./Spend";
import { Working } from "./Working";

const ROWS = 5;

export function DashboardPage() {
  const { id } = useCompany();
  const params = usePrefix();
  const dashboard = useQuery({
    queryKey: ["tasks", id, "dashboard"],
    queryFn: () => reply(api.GET("/api/companies/{companyId}/dashboard", inCompany(id))),
  });
  const inbox = useInfiniteQuery(inboxQuery(id, ROWS));
  const activity = useInfiniteQuery(activityQuery(id, ROWS));
  const all = together(
    [dashboard, inbox, activity],
    dashboard.data && inbox.data && activity.data && { ...dashboard.data, ...inbox.data, latest: activity.data },
  );
  const more = (to: "/$prefix/inbox" | "/$prefix/activity" | "/$prefix/costs", label: string) => (
    <Link to={to} params={params} className={`${buttonLook({ variant: "ghost", size: "small" })} -my-1`}>
      {label}
    </Link>
  );
  return (
    <Page title="Overview">
      <Column>
        <Loaded query={all} what="the overview">
          {({ total, entries, working, tasks, costs, runActivity, latest }) => (
            <>
              <Figures
                figures={{
                  "Waiting for you": wholeNumber(total),
                  "Being worked on": working.length,
                  "Open tasks": wholeNumber(tasks.open),
                  "Spent this month": dollars(costs.monthSpendUsd),
                }}
              />
              <BudgetWarnings />
              <Section
                title="Waiting for you"
                action={total > ROWS && more("/$prefix/inbox", `See all ${wholeNumber(total)}`)}
              >
                {entries.length > 0 ? <InboxList entries={entries} /> : <Nothing>Nothing needs you.</Nothing>}
              </Section>
              <Section title="Being worked on">
                <Working runs={working} />
              </Section>
              <Spend costs={costs} action={more("/$prefix/costs", "See all costs")} />
              <RunChart days={runActivity} />
              {latest.length > 0 && (
                <Section title="Latest activity" action={more("/$prefix/activity", "See all activity")}>
                  <ActivityLines rows={latest} relative />
                </Section>
              )}
            </>
          )}
        </Loaded>
      </Column>
    </Page>
  );
}
