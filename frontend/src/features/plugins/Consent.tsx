import { CircleAlert, TriangleAlert } from "lucide-react";
import { refusalWith } from "@/api/client";
import { buttonLook } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import type { Preview } from "./queries";

/** Who a plugin says it is, and where it really comes from. */
export function Introduction({ preview, source }: { preview: Preview; source: string }) {
  return (
    <div className="space-y-1 wrap-anywhere">
      <p className="text-soft">{preview.description}</p>
      <p className="text-xs text-muted">
        Version {preview.packageVersion ?? preview.version} by <bdi>{preview.author}</bdi>, from{" "}
        <bdi className="font-mono">{source}</bdi>
      </p>
    </div>
  );
}

export function NoSandbox() {
  return (
    <Notice tone="warn" icon={TriangleAlert} title="A plugin runs as you, with no sandbox">
      <p>
        The list covers what it may ask of Paperclip. Like any program, it can also read your files and use the network,
        so install only what you trust.
      </p>
    </Notice>
  );
}

/** Why a plugin could not be read or started. */
export function InstallError({ error }: { error: Error | null }) {
  if (!error || !refusalWith("node_missing", error))
    return (
      <div className="wrap-anywhere whitespace-pre-wrap empty:hidden">
        <FormError error={error} />
      </div>
    );
  return (
    <Notice tone="bad" icon={CircleAlert} title="This plugin needs Node.js">
      <p>{error.message}</p>
      <a href="https://nodejs.org" target="_blank" rel="noreferrer" className={buttonLook({ size: "small" })}>
        Open nodejs.org
      </a>
    </Notice>
  );
}
