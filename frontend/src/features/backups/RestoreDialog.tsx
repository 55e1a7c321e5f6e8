import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FormError } from "@/ui/Form";
import { fullTime } from "@/ui/format";
import { type Backup, contentsOf, restore } from "./backups";

export function RestoreDialog({ backup, onClose }: { backup: Backup; onClose: () => void }) {
  const action = useAction(() => restore(backup), { inline: true });
  return (
    <Dialog title="Restore this backup?" onClose={() => action.busy || onClose()}>
      <div className="space-y-4">
        <div className="rounded-md bg-sunken px-3 py-2">
          <p className="font-medium">{fullTime(backup.createdAt)}</p>
          <p className="wrap-anywhere text-soft">{contentsOf(backup)}</p>
        </div>
        <ul className="list-disc space-y-1.5 pl-5 text-soft">
          <li>
            Every company here goes back to that moment. Runs stop, and tasks that were under way then start again.
          </li>
          <li>What is here now is backed up first, so you can undo this.</li>
          <li>An account whose key is not on this computer asks to be reconnected.</li>
        </ul>
        <FormError error={action.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose} disabled={action.busy}>
            Cancel
          </Button>
          <Button variant="danger" busy={action.busy} onClick={() => action.run()}>
            {action.busy ? "Restoring…" : "Restore"}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
