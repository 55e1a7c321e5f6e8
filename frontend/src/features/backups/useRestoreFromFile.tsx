import { useRef, useState } from "react";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { type Backup, upload } from "./backups";
import { RestoreDialog } from "./RestoreDialog";

/** Has a chosen file checked, and then asks whether to restore it. Its caller shows the error. */
export function useRestoreFromFile(label: string) {
  const picker = useRef<HTMLInputElement>(null);
  const [checked, setChecked] = useState<Backup>();
  const check = useAction(upload, { inline: true, onDone: setChecked });
  const button = (
    <>
      <Button busy={check.busy} onClick={() => picker.current?.click()}>
        {label}
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".zip,application/zip"
        aria-label="Backup file"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) check.run(file);
          target.value = "";
        }}
      />
      {checked && <RestoreDialog backup={checked} onClose={() => setChecked(undefined)} />}
    </>
  );
  return { button, error: check.error };
}
