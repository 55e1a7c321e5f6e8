import { Check, Minus, ShieldAlert } from "lucide-react";
import { useId } from "react";
import { Badge } from "@/ui/marks";
import type { Capability } from "./queries";

/** What a plugin may do, the sensitive first, and apart from that what it asks for in vain. */
export function Capabilities({ title, capabilities }: { title: string; capabilities: Capability[] }) {
  const working = capabilities
    .filter(({ works }) => works)
    .toSorted((a, b) => Number(b.sensitive) - Number(a.sensitive));
  return (
    <>
      <Group title={title} capabilities={working} />
      <Group title="These won’t work in Paperclip Desktop" capabilities={capabilities.filter(({ works }) => !works)} />
    </>
  );
}

function Group({ title, capabilities }: { title: string; capabilities: Capability[] }) {
  const id = useId();
  if (capabilities.length === 0) return null;
  return (
    <div>
      <p id={id} className="mb-1.5 font-medium">
        {title}
      </p>
      <ul aria-labelledby={id} className="space-y-1.5">
        {capabilities.map(({ name, words, works, sensitive }) => {
          const marked = works && sensitive;
          const Icon = marked ? ShieldAlert : works ? Check : Minus;
          return (
            <li key={name} title={name} className="flex gap-2.5">
              <Icon className={`mt-0.5 ${marked ? "text-warn" : "text-muted"}`} />
              <span className={`min-w-0 ${works ? "text-soft" : "text-muted"}`}>{words}</span>
              {marked && <Badge tone="warn">Sensitive</Badge>}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
