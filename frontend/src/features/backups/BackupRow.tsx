import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button, IconButton, iconButtonLook } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { fileSize, fullTime, plural } from "@/ui/format";
import { type Backup, contentsOf, KINDS } from "./backups";
import { RestoreDialog } from "./RestoreDialog";

export function BackupRow({ backup }: { backup: Backup }) {
  const [asking, setAsking] = useState<"restore" | "delete">();
  const close = () => setAsking(undefined);
  const remove = useAction(
    () => reply(api.DELETE("/api/instance/backups/{name}", { params: { path: { name: backup.name } } })),
    { inline: true, onDone: close },
  );
  const when = fullTime(backup.createdAt);
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="min-w-0 grow basis-56">
        <p className="flex flex-wrap items-baseline gap-x-2">
          <time dateTime={backup.createdAt} className="font-medium tabular-nums">
            {when}
          </time>
          <span className="text-muted">
            {KINDS[backup.kind]} · {fileSize(backup.size)}
          </span>
        </p>
        {backup.problem ? (
          <p className="text-bad">{backup.problem}</p>
        ) : (
          <p className="truncate text-soft">{contentsOf(backup)}</p>
        )}
        {backup.missingFiles > 0 && (
          <p className="text-warn">
            It lacks {plural(backup.missingFiles, "attachment")} that had already gone from the disk.
          </p>
        )}
      </div>
      <div className="flex items-center gap-1">
        <Button size="small" className="mr-1" disabled={Boolean(backup.problem)} onClick={() => setAsking("restore")}>
          Restore…
        </Button>
        <a
          download={backup.name}
          href={`/api/instance/backups/${backup.name}`}
          aria-label={`Save a copy of the backup of ${when}`}
          title="Save a copy"
          className={iconButtonLook}
        >
          <Download />
        </a>
        <IconButton
          icon={Trash2}
          label={`Delete the backup of ${when}`}
          title="Delete"
          onClick={() => setAsking("delete")}
        />
      </div>
      {asking === "restore" && <RestoreDialog backup={backup} onClose={close} />}
      {asking === "delete" && (
        <Confirm title="Delete this backup?" verb="Delete" action={remove} onClose={close}>
          The backup of {when} is removed for good. Your present data stays as it is.
        </Confirm>
      )}
    </li>
  );
}
