import { Ellipsis, Pencil, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { ModelProvider } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button, IconButton } from "@/ui/Button";
import { Confirm, Dialog } from "@/ui/Dialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { EndpointForm } from "./EndpointForm";
import { ProviderRow } from "./ProviderRow";
import { useProviderCheck, wantsNewKey } from "./useProviderCheck";

export function EndpointRow({ endpoint }: { endpoint: ModelProvider }) {
  const { id, name, keyless, problem } = endpoint;
  const [dialog, setDialog] = useState<"edit" | "key" | "remove">();
  const close = () => setDialog(undefined);
  const check = useProviderCheck(endpoint);
  const remove = useAction(() => reply(api.DELETE("/api/model-providers/{id}", byId(id))), {
    inline: true,
    onDone: close,
  });
  const fixes = (
    <>
      {wantsNewKey(endpoint) && (
        <Button size="small" onClick={() => setDialog("key")}>
          {keyless ? "Add a key" : "Replace the key"}
        </Button>
      )}
      {problem !== "key_missing" && (
        <Button size="small" busy={check.busy} onClick={() => check.run()}>
          Try again
        </Button>
      )}
    </>
  );
  const menu = (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} className="-mt-1" />}>
        <MenuItem onSelect={() => setDialog("edit")}>
          <Pencil /> Edit…
        </MenuItem>
        <MenuItem onSelect={() => check.run()}>
          <RotateCw /> Check again
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog("remove")}>
          <Trash2 /> Remove…
        </MenuItem>
      </Menu>
      {(dialog === "edit" || dialog === "key") && (
        <Dialog title={`Edit ${name}`} frame="medium" onClose={close}>
          <EndpointForm endpoint={endpoint} atKey={dialog === "key"} onDone={close} onCancel={close} />
        </Dialog>
      )}
      {dialog === "remove" && (
        <Confirm title={`Remove ${name}?`} verb="Remove endpoint" action={remove} onClose={close}>
          Its models leave every company, and tasks that need them will wait.
          {!keyless && " Its key is deleted from this computer."}
        </Confirm>
      )}
    </>
  );
  return <ProviderRow provider={endpoint} fixes={fixes} menu={menu} />;
}
