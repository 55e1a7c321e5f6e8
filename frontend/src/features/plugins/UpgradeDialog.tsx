import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { useToast } from "@/ui/Toasts";
import { Capabilities } from "./Capabilities";
import { InstallError, Introduction } from "./Consent";
import { inspect } from "./InstallDialog";
import type { Plugin, Preview } from "./queries";

interface Props {
  plugin: Plugin;
  onClose: () => void;
}

export function UpgradeDialog({ plugin, onClose }: Props) {
  const [version, setVersion] = useState("");
  const [preview, setPreview] = useState<Preview>();
  const folder = plugin.packagePath;
  const find = useAction(
    () => inspect(folder ? { packageName: folder, isLocalPath: true } : { packageName: plugin.packageName, version }),
    { inline: true, onDone: (found) => setPreview(found.preview) },
  );
  return (
    <Dialog
      key={String(preview === undefined)}
      title={`Upgrade ${isolated(plugin.displayName)}`}
      frame="medium"
      onClose={onClose}
    >
      {preview ? (
        <Review plugin={plugin} preview={preview} onClose={onClose} />
      ) : (
        <Form onSubmit={find.run} busy={find.busy} className="space-y-4">
          {folder ? (
            <p className="text-soft wrap-anywhere">
              The plugin is read again from <bdi className="font-mono text-xs">{folder}</bdi>. You see what it asks for
              first.
            </p>
          ) : (
            <TextField
              label="Version"
              literal
              placeholder="The latest"
              hint="If the new version doesn’t start, the one you have stays."
              value={version}
              onChange={(event) => setVersion(event.target.value.trim())}
            />
          )}
          <InstallError error={find.error} />
          <div className="flex justify-end gap-2">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary" busy={find.busy}>
              Continue
            </Button>
          </div>
        </Form>
      )}
    </Dialog>
  );
}

function Review({ plugin, preview, onClose }: Props & { preview: Preview }) {
  const toast = useToast();
  const body = {
    version: preview.packageVersion ?? undefined,
    acceptCapabilities: preview.added.map(({ name }) => name),
  };
  const upgrade = useAction(() => reply(api.POST("/api/plugins/{id}/upgrade", { ...byId(plugin.id), body })), {
    inline: true,
    onDone: () => {
      toast({ tone: "good", content: `Now at version ${preview.packageVersion ?? preview.version}.` });
      onClose();
    },
  });
  const asks = preview.added.length > 0;
  return (
    <div className="space-y-4">
      <Introduction preview={preview} source={plugin.packagePath ?? preview.packageName} />
      {asks ? (
        <Capabilities title="It will also be able to" capabilities={preview.added} />
      ) : (
        <p>It asks for nothing new.</p>
      )}
      <InstallError error={upgrade.error} />
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" busy={upgrade.busy} onClick={() => upgrade.run()}>
          {asks ? "Agree and upgrade" : "Upgrade"}
        </Button>
      </div>
    </div>
  );
}
