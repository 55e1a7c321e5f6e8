import { clsx } from "clsx";
import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./Button";
import { useToast } from "./Toasts";

/** A command or token, with a button that copies it. */
export function Copyable({ text, oneLine }: { text: string; oneLine?: boolean }) {
  const [copied, setCopied] = useState(false);
  const toast = useToast();
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => toast({ tone: "bad", content: "The clipboard is out of reach. Select the text and copy it yourself." }),
    );
  return (
    <div
      className={clsx(
        "flex items-start gap-2 rounded-md border bg-surface pl-3",
        oneLine ? "py-px pr-px" : "py-1 pr-1",
      )}
    >
      <code
        className={clsx(
          "min-w-0 flex-1 py-1.25 font-mono text-xs text-ink select-all",
          oneLine ? "truncate" : "wrap-anywhere",
        )}
      >
        {text}
      </code>
      <IconButton
        icon={copied ? Check : Copy}
        label={copied ? "Copied" : "Copy"}
        onClick={copy}
        onBlur={() => setCopied(false)}
      />
    </div>
  );
}
