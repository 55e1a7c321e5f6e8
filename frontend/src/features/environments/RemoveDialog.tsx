import { useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import type { Environment } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FormError } from "@/ui/Form";
import { isolated, plural } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { kindOf } from "./kinds";
import { radiusQuery } from "./queries";

/** The obstacles that deleting its machines clears away. */
const MACHINES = ["reusable_sandbox_lease", "pending_sandbox_cleanup"];

function consequences(environment: Environment, machines: number): string {
  if (machines > 0) {
    return `It still has ${plural(machines, "machine")}, which will be deleted for good, with any work that hasn’t come back.`;
  }
  const host = kindOf(environment) === "ssh" ? " Files on the host stay there." : "";
  return `No agent uses it. Its settings${environment.hasKey ? ", its key" : ""} and its list of runs are deleted. The runs themselves stay.${host}`;
}

export function RemoveDialog({ environment, onClose }: { environment: Environment; onClose: () => void }) {
  const { id, name } = environment;
  const remove = useAction(
    (destroyReusableSandboxLeases: boolean) =>
      reply(
        api.DELETE("/api/environments/{id}", { params: { path: { id }, query: { destroyReusableSandboxLeases } } }),
      ),
    { inline: true, onDone: onClose },
  );
  return (
    <Dialog title={`Remove ${isolated(name)}?`} onClose={onClose}>
      <Loaded query={useQuery(radiusQuery(id))} what="what depends on it">
        {(radius) => {
          const removable = radius.deleteBlockedReasons.every((reason) => MACHINES.includes(reason));
          const machines = radius.reusableSandboxLeaseCount + radius.pendingCleanupLeaseCount;
          return (
            <div className="space-y-4">
              <p className="text-soft">
                {removable ? consequences(environment, machines) : `It can’t be removed yet. ${radius.explanation}`}
              </p>
              <FormError error={remove.error} />
              <div className="flex flex-wrap justify-end gap-2">
                <Button onClick={onClose}>Cancel</Button>
                {removable && (
                  <Button variant="danger" busy={remove.busy} onClick={() => remove.run(machines > 0)}>
                    {machines > 0 ? "Delete machines and remove" : "Remove environment"}
                  </Button>
                )}
              </div>
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
