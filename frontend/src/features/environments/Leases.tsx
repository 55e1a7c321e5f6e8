import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleAlert } from "lucide-react";
import type { Lease } from "@/api/types";
import { useAgent, usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { plural } from "@/ui/format";
import { Badge, type BadgeTone } from "@/ui/marks";
import { Notice } from "@/ui/Notice";
import { Loaded } from "@/ui/states";
import { Time } from "@/ui/Time";
import { leasesQuery } from "./queries";

const LATEST = 8;
const NAMED = 5;

const isStuck = ({ status, cleanupStatus }: Lease) => status === "pending_cleanup" && cleanupStatus === "failed";
const isUnfinished = ({ status }: Lease) => ["active", "retained", "pending_cleanup"].includes(status);

function standingOf(lease: Lease): [string, BadgeTone] {
  if (lease.status === "active") return ["In use", "accent"];
  if (lease.status === "pending_cleanup")
    return isStuck(lease) ? ["Machine not deleted", "bad"] : ["Deleting its machine", "plain"];
  if (lease.status === "retained") {
    return lease.leasePolicy === "retain_on_failure"
      ? ["Machine kept, with work on it", "warn"]
      : ["Machine kept", "good"];
  }
  return lease.status === "failed" ? ["Failed", "warn"] : ["Ended", "plain"];
}

/** The latest leases, and the older ones that still have a machine. */
export function Leases({ environmentId }: { environmentId: string }) {
  return (
    <Loaded query={useQuery(leasesQuery(environmentId))} what="its runs">
      {(leases) =>
        leases.length === 0 ? (
          <p className="py-1 pl-7 text-muted">Nothing has run here yet.</p>
        ) : (
          <ul className="divide-y pl-7">
            {leases
              .filter((lease, index) => index < LATEST || isUnfinished(lease))
              .map((lease) => (
                <LeaseLine key={lease.id} lease={lease} />
              ))}
          </ul>
        )
      }
    </Loaded>
  );
}

function LeaseLine({ lease }: { lease: Lease }) {
  const params = usePrefix();
  const agent = useAgent(lease.agentId);
  const [standing, tone] = standingOf(lease);
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-0.5 py-1.5">
      <div className="flex min-w-24 flex-1">
        {agent && lease.heartbeatRunId ? (
          <Link
            to="/$prefix/agents/$urlKey/runs/$runId"
            params={{ ...params, urlKey: agent.urlKey, runId: lease.heartbeatRunId }}
            className="link truncate"
          >
            A run by <bdi>{agent.name}</bdi>
          </Link>
        ) : (
          <Clipped className="text-soft">A run outside this company</Clipped>
        )}
      </div>
      <Badge tone={tone}>{standing}</Badge>
      <Time at={lease.acquiredAt} className="text-right text-xs text-muted sm:min-w-20" />
    </li>
  );
}

/** Machines that could not be deleted, which cost money until they are. */
export function StuckMachines({ environmentId }: { environmentId: string }) {
  const stuck = useQuery(leasesQuery(environmentId)).data?.filter(isStuck) ?? [];
  if (stuck.length === 0) return null;
  return (
    <Notice
      tone="bad"
      icon={CircleAlert}
      title={`${plural(stuck.length, "machine")} couldn’t be deleted, and may still cost money`}
    >
      <ul className="space-y-1 wrap-anywhere">
        {stuck.slice(0, NAMED).map(({ id, providerLeaseId, failureReason }) => (
          <li key={id}>
            <code className="block font-mono text-xs text-ink">{providerLeaseId ?? id}</code> {failureReason}
          </li>
        ))}
        {stuck.length > NAMED && <li>And {stuck.length - NAMED} more.</li>}
      </ul>
      <p>Paperclip keeps trying while it is open, and at once after a test that passes.</p>
    </Notice>
  );
}
