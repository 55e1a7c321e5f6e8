import { Link } from "@tanstack/react-router";
import { Repeat } from "lucide-react";
import { api, byId, reply, textOf } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";

function useDecision(approval: Approval, verb: "approve" | "reject") {
  return useAction(() => reply(api.POST(`/api/approvals/{id}/${verb}`, { ...byId(approval.id), body: {} })), {
    inline: true,
  });
}

/** Work that agents kept going by themselves, held until the user has looked at it. */
export function RunawayCard({ approval }: { approval: Approval }) {
  const goOn = useDecision(approval, "approve");
  const end = useDecision(approval, "reject");
  return (
    <Notice tone="warn" icon={Repeat} title="This work may be going round in circles, so it is on hold">
      <p>
        {textOf(approval.payload, "message")} If they are getting somewhere, let them go on.{" "}
        <Link to="/$prefix/settings" search={{ tab: "app" }} params={usePrefix()} className="link">
          Change the limit
        </Link>
      </p>
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" busy={goOn.busy} disabled={end.busy} onClick={() => goOn.run()}>
          Let them go on
        </Button>
        <Button busy={end.busy} disabled={goOn.busy} onClick={() => end.run()}>
          End it here
        </Button>
      </div>
      <FormError error={goOn.error ?? end.error} />
    </Notice>
  );
}
