import { Plus } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { useAgents, useStaff } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { isolated, plural } from "@/ui/format";
import { Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { BudgetDialog, type Subject } from "./BudgetDialog";
import { BudgetList } from "./BudgetList";
import { budgetsOn, findPolicy, type Overview, type Policy, type Scope, useBudgets } from "./queries";
import { nameOf } from "./vocabulary";

const MONTHLY_MONEY = { metric: "billed_cents", windowKind: "calendar_month_utc" } as const;
const DAILY_RUNS = { metric: "subscription_runs", windowKind: "calendar_day_utc" } as const;

const WITHOUT: Record<Scope["scopeType"], string> = {
  company: "No budget is set, so nothing limits what agents spend.",
  agent: "No budget holds this agent.",
  project: "No budget holds this project’s tasks.",
};

/** A company's panel lists every budget. Another lists its own, and those of the company that apply to it. */
function listedFor(overview: Overview, { scopeType, scopeId }: Scope): Policy[] {
  const inherited = scopeType === "agent" ? budgetsOn(overview, scopeId) : overview.policies;
  return overview.policies.filter(
    (policy) =>
      scopeType === "company" ||
      policy.scopeId === scopeId ||
      (policy.scopeType === "company" && inherited.includes(policy)),
  );
}

/** The budgets of a company, an agent or a project, with the ways to add and change them. */
export function BudgetPanel(scope: Scope) {
  const budgets = useBudgets();
  const [dialog, setDialog] = useState<Omit<ComponentProps<typeof BudgetDialog>, "onClose">>();
  const subscribers = budgets.data?.subscriptionAgentIds ?? [];
  const staff = useStaff();
  function add(kind: Omit<Subject, keyof Scope>) {
    if (scope.scopeType !== "company") return setDialog({ subject: { ...scope, ...kind }, choose: "kind" });
    const scopes = [scope, ...staff.map(({ id }): Scope => ({ scopeType: "agent", scopeId: id }))];
    const without = scopes.find(({ scopeId }) => !findPolicy(budgets.data, { scopeId, ...kind }));
    setDialog({ subject: { ...(without ?? scope), ...kind }, choose: "scope" });
  }
  return (
    <Section
      title="Budgets"
      action={
        budgets.data && (
          <Button
            size="small"
            icon={Plus}
            onClick={() => add(subscribers.includes(scope.scopeId) ? DAILY_RUNS : MONTHLY_MONEY)}
          >
            Add a budget
          </Button>
        )
      }
    >
      <Loaded query={budgets} what="the budgets">
        {(overview) => {
          const policies = listedFor(overview, scope);
          return (
            <>
              {policies.length === 0 ? (
                <Nothing>{WITHOUT[scope.scopeType]}</Nothing>
              ) : (
                <BudgetList policies={policies} onEdit={(subject) => setDialog({ subject, choose: "nothing" })} />
              )}
              <SubscriptionNote overview={overview} scope={scope} onAdd={() => add(DAILY_RUNS)} />
            </>
          );
        }}
      </Loaded>
      {dialog && <BudgetDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </Section>
  );
}

const NAMED_AGENTS = 3;
const AND = new Intl.ListFormat("en");

/** Says which limits hold the agents on a subscription, since a budget of money does not. */
function SubscriptionNote({ overview, scope, onAdd }: { overview: Overview; scope: Scope; onAdd: () => void }) {
  const agents = useAgents().data ?? [];
  const projectId = scope.scopeType === "project" ? scope.scopeId : undefined;
  const owners = { company: "the company’s", agent: "its own", project: "this project’s" };
  const namesByLimits = new Map<string, string[]>();
  for (const { id, name } of agents) {
    if (!overview.subscriptionAgentIds.includes(id) || (scope.scopeType === "agent" && id !== scope.scopeId)) continue;
    const stops = budgetsOn(overview, id, projectId).filter(({ hardStopEnabled }) => hardStopEnabled);
    const limits = AND.format(stops.map((policy) => `${owners[policy.scopeType]} ${nameOf(policy).toLowerCase()}`));
    namesByLimits.set(limits, [...(namesByLimits.get(limits) ?? []), isolated(name)]);
  }
  return [...namesByLimits].map(([limits, names]) => {
    const others = names.length - NAMED_AGENTS;
    const who = AND.format(others > 0 ? [...names.slice(0, NAMED_AGENTS), plural(others, "other")] : names);
    const [works, them] = names.length === 1 ? ["works", "Its work is"] : ["work", "Their work is"];
    return (
      <p key={limits} className="text-muted">
        {who} {works} on a subscription, which a budget of money does not hold.{" "}
        {limits ? `${them} held by ${limits}.` : "No limit on runs or tokens applies. "}
        {!limits && (
          <button type="button" className="link" onClick={onAdd}>
            Set a limit
          </button>
        )}
      </p>
    );
  });
}
