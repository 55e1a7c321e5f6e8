import { Server } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelProvider } from "@/api/types";
import { Clipped } from "@/ui/Clipped";
import { plural } from "@/ui/format";
import { Badge } from "@/ui/marks";

interface RowProps {
  name: string;
  badges: ReactNode;
  facts?: string;
  trouble?: string | null;
  /** Buttons that might end the trouble. */
  fixes?: ReactNode;
  menu?: ReactNode;
}

/** The frame of a provider's line in a list. */
export function Row({ name, badges, facts, trouble, fixes, menu }: RowProps) {
  return (
    <li className="flex items-start gap-3 py-3 pr-3 pl-4">
      <Server className="mt-0.5 text-muted max-sm:hidden" />
      <div className="min-w-0 flex-1 space-y-0.5">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium sm:flex-nowrap">
          <Clipped>{name}</Clipped> {badges}
        </p>
        {facts && <p className="text-muted wrap-anywhere">{facts}</p>}
        {trouble && <p className="text-warn">{trouble}</p>}
        {trouble && <div className="flex flex-wrap gap-2 pt-1.5 empty:hidden">{fixes}</div>}
      </div>
      {menu}
    </li>
  );
}

/** Such as "2 models · localhost:11434/v1 · no key". */
export function describeProvider({ modelIds, baseUrl, source, keyless, keyHint }: ModelProvider): string {
  const key = keyless ? "no key" : keyHint && `key ending in ${keyHint}`;
  const facts = [plural(modelIds.length, "model"), baseUrl?.replace(/^https?:\/\//, ""), source === "endpoint" && key];
  return facts.filter(Boolean).join(" · ");
}

export function ProviderRow({ provider, ...rest }: { provider: ModelProvider } & Pick<RowProps, "fixes" | "menu">) {
  const { name, free, problem, statusReason } = provider;
  const badges = (
    <>
      {free && <Badge>Free</Badge>}{" "}
      {statusReason ? (
        <Badge tone="warn">{problem === "unusable" ? "Can’t be used" : "Needs attention"}</Badge>
      ) : (
        <Badge tone="good">Connected</Badge>
      )}
    </>
  );
  return <Row name={name} badges={badges} facts={describeProvider(provider)} trouble={statusReason} {...rest} />;
}
