import { useNavigate } from "@tanstack/react-router";
import { CircleArrowUp, Ellipsis, Power, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { Button, IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FormError } from "@/ui/Form";
import { Choices } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { useToast } from "@/ui/Toasts";
import type { Plugin } from "./queries";
import { UpgradeDialog } from "./UpgradeDialog";

/** Starts a plugin, or restarts one that is running. */
export function useStart({ id }: Plugin) {
  const toast = useToast();
  return useAction(() => reply(api.POST("/api/plugins/{id}/enable", byId(id))), {
    onDone: ({ displayName }) => toast({ tone: "good", content: `Started ${isolated(displayName)}.` }),
  });
}

export function PluginActions({ plugin }: { plugin: Plugin }) {
  const [dialog, setDialog] = useState<"upgrade" | "remove">();
  const close = () => setDialog(undefined);
  const start = useStart(plugin);
  const turnOff = useAction(() => reply(api.POST("/api/plugins/{id}/disable", { ...byId(plugin.id), body: {} })));
  const isOff = plugin.status === "disabled";
  return (
    <>
      <Button
        size="small"
        icon={Power}
        busy={start.busy || turnOff.busy}
        onClick={() => (isOff ? start : turnOff).run()}
      >
        <span className="max-sm:sr-only">{isOff ? "Turn on" : "Turn off"}</span>
      </Button>
      <Menu trigger={<IconButton icon={Ellipsis} label="More about this plugin" />}>
        {!isOff && (
          <MenuItem onSelect={() => start.run()}>
            <RotateCw /> Restart
          </MenuItem>
        )}
        <MenuItem onSelect={() => setDialog("upgrade")}>
          <CircleArrowUp /> Upgrade…
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog("remove")}>
          <Trash2 /> Remove…
        </MenuItem>
      </Menu>
      {dialog === "upgrade" && <UpgradeDialog plugin={plugin} onClose={close} />}
      {dialog === "remove" && <RemoveDialog plugin={plugin} onClose={close} />}
    </>
  );
}

function RemoveDialog({ plugin, onClose }: { plugin: Plugin; onClose: () => void }) {
  const params = usePrefix();
  const navigate = useNavigate();
  const [data, setData] = useState<"keep" | "delete">("keep");
  const remove = useAction(
    async () => {
      await reply(
        api.DELETE("/api/plugins/{id}", { params: { path: { id: plugin.id }, query: { purge: data === "delete" } } }),
      );
      await navigate({ to: "/$prefix/plugins", params });
    },
    { inline: true },
  );
  return (
    <Dialog title={`Remove ${isolated(plugin.displayName)}?`} onClose={onClose}>
      <div className="space-y-4">
        <p className="text-soft">
          It stops for every company. Secrets and the tasks that it made stay
          {plugin.packagePath && ", and so does its folder"}.
        </p>
        <Choices
          label="Its settings and data"
          value={data}
          onChange={setData}
          options={[
            { value: "keep", label: "Keep them", detail: "They come back if you install it again." },
            { value: "delete", label: "Delete them", detail: "This can’t be undone." },
          ]}
        />
        <FormError error={remove.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" busy={remove.busy} onClick={() => remove.run()}>
            Remove plugin
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
