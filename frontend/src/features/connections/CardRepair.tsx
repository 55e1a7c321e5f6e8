import { type QueryStatus, useQuery } from "@tanstack/react-query";
import { type RefObject, useEffect, useRef } from "react";
import { api, byId, reply, textOf } from "@/api/client";
import type { Account, Card } from "@/api/types";
import { asProvider } from "@/features/accounts/providers";
import { kindOf, needsKey } from "@/features/agents/programs";
import { useAgent } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/states";
import { ConnectFlow } from "./ConnectFlow";
import { ProviderRepair } from "./ProviderRepair";
import { cardOptionsQuery } from "./queries";

/** The connect flow for one card. Every way through it settles the card, which then takes it off the page. */
export function CardRepair({ card, onCancel }: { card: Card; onCancel: () => void }) {
  const options = useQuery(cardOptionsQuery(card.id));
  const agent = useAgent(textOf(card.payload, "requestingAgentId"));
  const keyOnly = needsKey(agent && kindOf(agent));
  const frame = useInView();
  useLeadFocus(frame, options.status);
  const complete = ({ id }: Account) =>
    reply(api.POST("/api/connection-intents/{id}/complete", { ...byId(card.id), body: { connectionId: id } }));
  return (
    <div ref={frame} tabIndex={-1} className="outline-none">
      <Loaded query={options} what="the ways to connect">
        {({ service, existingConnections, aiRepair, sampleKey }) => {
          const provider = asProvider(service.slug);
          return provider ? (
            <ConnectFlow
              provider={provider}
              cardId={card.id}
              existing={existingConnections.filter(({ method }) => !keyOnly || method === "api_key")}
              keyOnly={keyOnly}
              onChoose={complete}
              ailing={aiRepair?.connection}
              sampleKey={sampleKey}
              onCancel={onCancel}
            />
          ) : (
            <ProviderRepair
              id={service.slug}
              managed={service.source === "managed"}
              agent={agent}
              onCancel={onCancel}
            />
          );
        }}
      </Loaded>
      {!options.data && (
        <div className="flex justify-end">
          <Button variant="ghost" onClick={onCancel}>
            Cancel
          </Button>
        </div>
      )}
    </div>
  );
}

/** Takes the focus from the button that it replaces, and stays clear of the comment box as it grows. */
function useInView() {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    element.focus({ preventScroll: true });
    const growth = new ResizeObserver(() => element.scrollIntoView({ block: "nearest" }));
    growth.observe(element);
    return () => growth.disconnect();
  }, []);
  return frame;
}

/** Once there is something to press, hands the focus on to the likeliest choice, unless the user has moved it. */
function useLeadFocus(frame: RefObject<HTMLElement | null>, status: QueryStatus) {
  useEffect(() => {
    const element = frame.current;
    if (!element || status === "pending" || document.activeElement !== element) return;
    const lead = element.querySelector<HTMLElement>("[data-lead]") ?? element.querySelector("button");
    lead?.focus({ preventScroll: true });
  }, [frame, status]);
}
