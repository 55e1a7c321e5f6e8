import { PlugZap } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Card } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Loading } from "@/ui/states";
import { askOf } from "./ask";

const CardRepair = lazy(async () => ({ default: (await import("./CardRepair")).CardRepair }));

/** Asks for the account that a task lacks, and takes it in place. */
export function ConnectionCard({ card }: { card: Card }) {
  const [stage, setStage] = useState<"new" | "open" | "closed">("new");
  const { agent, account } = askOf(card);
  const decline = useAction(() => reply(api.POST("/api/connection-intents/{id}/decline", byId(card.id))));
  return (
    <section aria-label="Connection needed" className="card overflow-hidden border-warn/30">
      <div className="flex gap-3 bg-warn-wash p-3.5">
        <PlugZap className="mt-0.5 text-warn" />
        <div className="min-w-0 flex-1">
          <p role="status" className="font-medium">
            {card.summary}
          </p>
          <p className="mt-1 text-soft">
            <bdi>{agent}</bdi> goes on with this task as soon as{" "}
            {account ? "an account works" : "its model can be used"}.
          </p>
          {stage !== "open" && (
            <div className="mt-3 flex gap-2">
              <Button variant="primary" autoFocus={stage === "closed"} onClick={() => setStage("open")}>
                Fix connection
              </Button>
              <Button variant="ghost" busy={decline.busy} onClick={() => decline.run()}>
                Not now
              </Button>
            </div>
          )}
        </div>
      </div>
      {stage === "open" && (
        <div data-testid="ai-connection-inline-repair" className="border-t border-warn/20 p-4">
          <Suspense fallback={<Loading />}>
            <CardRepair card={card} onCancel={() => setStage("closed")} />
          </Suspense>
        </div>
      )}
    </section>
  );
}
