import { lazy, Suspense } from "react";
import type { Approval, Card } from "@/api/types";
import { ConnectionCard } from "@/features/connections/ConnectionCard";
import { SettledCard } from "@/features/connections/SettledCard";

// Most tasks have no card or approval, so a task's page loads these only when it has one to show.
const AskCard = lazy(async () => ({ default: (await import("./AskCard")).AskCard }));
const SettledAsk = lazy(async () => ({ default: (await import("./SettledAsk")).SettledAsk }));
const ApprovalCard = lazy(async () => ({ default: (await import("@/features/approvals/ApprovalCard")).ApprovalCard }));

/** A card of any kind, pending or settled. */
export function ThreadCard({ card }: { card: Card }) {
  const [Pending, Settled] = card.kind === "connection_intent" ? [ConnectionCard, SettledCard] : [AskCard, SettledAsk];
  return <Suspense>{card.status === "pending" ? <Pending card={card} /> : <Settled card={card} />}</Suspense>;
}

export function ThreadApproval({ approval }: { approval: Approval }) {
  return (
    <Suspense>
      <ApprovalCard approval={approval} />
    </Suspense>
  );
}
