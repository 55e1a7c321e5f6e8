import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./Button";
import { useToast } from "./Toasts";

/** A command or token, with a button that copies it. */
export function Copyable({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  const toast = useToast();
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => toast({ tone: "bad", content: "The clipboard is out of reach. Select the text and copy it yourself." }),
    );
  return (
    <div className="flex items-start gap-2 rounded-md border bg-surface py-1 pr-1 pl-3">
      <code className="min-w-0 flex-1 py-1.25 font-mono text-xs wrap-anywhere text-ink select-all">{text}</code>
      <IconButton
        icon={copied ? Check : Copy}
        label={copied ? "Copied" : "Copy"}
        onClick={copy}
        onBlur={() => setCopied(false)}
      />
    </div>
  );
}
