import { clsx } from "clsx";
import type { Label } from "@/api/tasks";
import { Clipped } from "@/ui/Clipped";

/** Decoration: put the label's name beside it. The ring keeps a white or black one in sight. */
export function LabelDot({ color }: { color: string }) {
  return (
    <span
      style={{ backgroundColor: color }}
      className="size-2 shrink-0 rounded-full inset-ring inset-ring-line-strong"
    />
  );
}

/** Labels in a row. Those past `most` are counted. */
export function LabelChips({
  labels,
  most = labels.length,
  className,
}: {
  labels: Label[];
  most?: number;
  className?: string;
}) {
  if (labels.length === 0) return null;
  const rest = labels.slice(most);
  return (
    <span className={clsx("flex min-w-0 items-center gap-1 text-xs font-normal text-soft", className)}>
      {labels.slice(0, most).map(({ id, name, color }) => (
        <span
          key={id}
          title={name}
          className="flex h-5 max-w-32 min-w-0 items-center gap-1.5 rounded-full border border-line-strong px-1.5"
        >
          <LabelDot color={color} />
          <Clipped>{name}</Clipped>
        </span>
      ))}
      {rest.length > 0 && (
        <span title={rest.map(({ name }) => name).join(", ")} className="text-muted">
          +{rest.length}
        </span>
      )}
    </span>
  );
}
