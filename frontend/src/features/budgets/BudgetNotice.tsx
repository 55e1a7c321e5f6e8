import { CircleAlert, OctagonPause } from "lucide-react";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { isolated } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { budgetsOn, dismissIncident, type Overview, type Policy, useBudgets } from "./queries";
import { RaiseForm } from "./RaiseForm";
import { nameOf, resetOf, usageOf, WINDOWS } from "./vocabulary";

function ownerOf({ scopeType, scopeName }: Policy): string {
  const name = isolated(scopeName);
  return { company: "The company", agent: name, project: `The project ${name}` }[scopeType];
}

function consequenceOf(policy: Policy): string {
  const reset = resetOf(policy);
  const work = policy.metric === "billed_cents" ? "Its work" : "Its work on subscriptions";
  if (policy.paused) return `${work} waits until you raise it${reset ? `, or until it resets ${reset}` : ""}.`;
  return policy.hardStopEnabled ? `${work} stops at the limit.` : "It only warns, so work goes on.";
}

/** A budget's warning or stop, with the ways to answer it. */
export function BudgetNotice({ overview, policy }: { overview: Overview; policy: Policy }) {
  const incident = overview.activeIncidents.find(({ policyId }) => policyId === policy.policyId);
  const dismiss = useAction((id: string) => dismissIncident(policy.companyId, id));
  const share = policy.paused ? "up" : `${Math.floor(policy.utilizationPercent)}% of`;
  const dismissal = incident && (
    <Button size={policy.paused ? "medium" : "small"} busy={dismiss.busy} onClick={() => dismiss.run(incident.id)}>
      {policy.paused ? "Not now" : "Dismiss"}
    </Button>
  );
  return (
    <Notice
      tone="warn"
      icon={policy.paused ? OctagonPause : CircleAlert}
      title={`${ownerOf(policy)} has used ${share} its ${nameOf(policy).toLowerCase()}`}
    >
      <p>
        {usageOf(policy)} {WINDOWS[policy.windowKind].span}. {consequenceOf(policy)}
      </p>
      {policy.paused ? <RaiseForm policy={policy}>{dismissal}</RaiseForm> : dismissal}
    </Notice>
  );
}

/** The warnings and stops that are not yet answered, or those that `show` picks. Renders nothing if there are none. */
export function BudgetNotices({ show }: { show?: (policy: Policy, overview: Overview) => boolean }) {
  const overview = useBudgets().data;
  const unanswered = ({ policyId }: Policy) => overview?.activeIncidents.some((each) => each.policyId === policyId);
  const shown = overview?.policies.filter((policy) => (show ? show(policy, overview) : unanswered(policy))) ?? [];
  if (!overview || shown.length === 0) return null;
  return (
    <div className="space-y-3">
      {shown
        .toSorted((a, b) => Number(b.paused) - Number(a.paused))
        .map((policy) => (
          <BudgetNotice key={policy.policyId} overview={overview} policy={policy} />
        ))}
    </div>
  );
}

/** The stops that keep an agent paused. */
export function BudgetStops({ agentId }: { agentId: string }) {
  return <BudgetNotices show={(policy, overview) => policy.paused && budgetsOn(overview, agentId).includes(policy)} />;
}

/** The warnings that are not yet dismissed, for a screen that shows the stops as approvals. */
export function BudgetWarnings() {
  return (
    <BudgetNotices
      show={({ policyId }, { activeIncidents }) =>
        activeIncidents.some((each) => each.policyId === policyId && each.thresholdType === "soft")
      }
    />
  );
}
