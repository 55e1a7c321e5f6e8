import { Circle, CircleCheck, CircleX } from "lucide-react";
import { Badge, type BadgeTone, Kbd } from "@/ui/marks";
import type { Change, Verdict } from "./report";

const KINDS: Record<Change["kind"], { label: string; tone: BadgeTone }> = {
  added: { label: "Added", tone: "accent" },
  removed: { label: "Removed", tone: "warn" },
  changed: { label: "Changed", tone: "plain" },
  failed: { label: "Fails", tone: "bad" },
};

export function KindBadge({ kind }: { kind: Change["kind"] }) {
  return <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge>;
}

export function VerdictIcon({ verdict }: { verdict?: Verdict }) {
  if (!verdict) return <Circle role="img" aria-label="Not reviewed" className="text-muted opacity-60" />;
  return verdict.decision === "accepted" ? (
    <CircleCheck role="img" aria-label="Accepted" className="text-good" />
  ) : (
    <CircleX role="img" aria-label="Rejected" className="text-bad" />
  );
}

/** A control's key, on screens wide enough to have a keyboard. */
export function Hint({ children }: { children: string }) {
  return (
    <span className="flex max-sm:hidden">
      <Kbd>{children}</Kbd>
    </span>
  );
}
