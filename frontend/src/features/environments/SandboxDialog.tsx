import { Plus, X } from "lucide-react";
import { useState } from "react";
import { FolderField } from "@/features/desktop/FolderField";
import { Button, IconButton } from "@/ui/Button";
import { foldersIn, THIS_COMPUTER } from "./kinds";
import { type Opening, SettingsDialog } from "./SettingsDialog";

const filled = (folders: string[]) => folders.map((folder) => folder.trim()).filter(Boolean);

export function SandboxDialog(opening: Opening) {
  const config = opening.stored?.config;
  const [folders, setFolders] = useState({
    readable: foldersIn(config?.readableFolders),
    writable: foldersIn(config?.writableFolders),
  });
  return (
    <SettingsDialog
      {...opening}
      what="a sandbox on this computer"
      driver="sandbox"
      revision={folders}
      readConfig={() => ({
        provider: THIS_COMPUTER,
        readableFolders: filled(folders.readable),
        writableFolders: filled(folders.writable),
      })}
    >
      <FolderList
        legend="Extra folders to read"
        item="Folder to read"
        hint="For what the sandbox would hide, such as a tool’s settings."
        value={folders.readable}
        onChange={(readable) => setFolders({ ...folders, readable })}
      />
      <FolderList
        legend="Extra folders to change"
        item="Folder to change"
        hint="An agent can always change the folder that it works in."
        value={folders.writable}
        onChange={(writable) => setFolders({ ...folders, writable })}
      />
    </SettingsDialog>
  );
}

interface ListProps {
  legend: string;
  item: string;
  hint: string;
  value: string[];
  onChange: (folders: string[]) => void;
}

function FolderList({ legend, item, hint, value, onChange }: ListProps) {
  const rows = value.map((folder, index) => ({ folder, index, label: `${item} ${index + 1}` }));
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="mb-0.5 font-medium">{legend}</legend>
      <p className="text-xs text-muted">{hint}</p>
      {rows.map(({ folder, index, label }) => (
        <div key={index} className="flex items-center gap-1.5">
          <FolderField
            label={label}
            placeholder="Its full path"
            value={folder}
            onChange={(next) => onChange(value.with(index, next))}
            className="flex-1 [&>label]:sr-only"
          />
          <IconButton
            icon={X}
            label={`Remove ${label.toLowerCase()}`}
            onClick={() => onChange(value.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button
        size="small"
        icon={Plus}
        aria-label={`Add a ${item.toLowerCase()}`}
        onClick={() => onChange([...value, ""])}
      >
        Add a folder
      </Button>
    </fieldset>
  );
}
