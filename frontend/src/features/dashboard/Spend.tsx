import type { ReactNode } from "react";
import type { components } from "@/api/schema";
import { useAgents } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { dollars, plural } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";

const DEAREST = 5;

/** This month's spend against the budget, and the agents that spent most. */
export function Spend({ costs, action }: { costs: components["schemas"]["DashboardCosts"]; action: ReactNode }) {
  const { monthBudgetCents: budget, monthUtilizationPercent: used } = costs;
  return (
    <Section
      title="Spend this month"
      action={action}
      description={budget > 0 && `${Math.floor(used)}% of the budget of ${dollars(budget / 100)} is used.`}
    >
      <Loaded query={useAgents()} what="the spend">
        {(agents) => {
          const spenders = agents
            .filter((agent) => agent.spentMonthlyCents > 0)
            .sort((a, b) => b.spentMonthlyCents - a.spentMonthlyCents);
          const most = spenders[0]?.spentMonthlyCents;
          if (!most) return <Nothing>No agent has spent a cent yet.</Nothing>;
          const rest = spenders.slice(DEAREST);
          return (
            <List>
              {spenders.slice(0, DEAREST).map(({ id, name, spentMonthlyCents }) => (
                <li key={id} className="flex h-10 items-center gap-2.5 px-3">
                  <Avatar name={name} />
                  <Clipped className="w-28 font-medium sm:w-48">{name}</Clipped>
                  <span className="flex-1">
                    <span
                      className="block h-1.5 min-w-1.5 rounded-full bg-accent"
                      style={{ width: `${(spentMonthlyCents / most) * 100}%` }}
                    />
                  </span>
                  <span className="min-w-20 text-right tabular-nums">{dollars(spentMonthlyCents / 100)}</span>
                </li>
              ))}
              {rest.length > 0 && (
                <li className="flex h-10 items-center justify-between px-3 text-muted tabular-nums">
                  <span>{plural(rest.length, "other agent")}</span>
                  {dollars(rest.reduce((sum, agent) => sum + agent.spentMonthlyCents, 0) / 100)}
                </li>
              )}
            </List>
          );
        }}
      </Loaded>
    </Section>
  );
}
