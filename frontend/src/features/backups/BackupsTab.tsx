import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { useToast } from "@/ui/Toasts";
import { BackupRow } from "./BackupRow";
import { backupsQuery } from "./backups";
import { useRestoreFromFile } from "./useRestoreFromFile";

export function BackupsTab() {
  const toast = useToast();
  const take = useAction(() => reply(api.POST("/api/instance/backups")), {
    inline: true,
    onDone: () => toast({ tone: "good", content: "Backed up." }),
  });
  const fromFile = useRestoreFromFile("Restore from a file…");
  return (
    <Section
      title="Backups"
      description="Every company, with its attachments and instructions, is backed up daily and before each upgrade. Keys, secrets and sign-ins are never included."
    >
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" busy={take.busy} onClick={() => take.run()}>
          Back up now
        </Button>
        {fromFile.button}
      </div>
      <FormError error={take.error} />
      <FormError error={fromFile.error} />
      <Loaded query={useQuery(backupsQuery)} what="the backups">
        {({ backups, folder, problem }) => (
          <>
            {problem && (
              <Notice tone="warn" icon={TriangleAlert} title="The daily backup could not be taken">
                <p className="wrap-anywhere">{problem} It is tried again every few minutes.</p>
              </Notice>
            )}
            {backups.length === 0 ? (
              <Nothing>No backups yet. The first is taken within a few minutes.</Nothing>
            ) : (
              <List>
                {backups.map((backup) => (
                  <BackupRow key={backup.name} backup={backup} />
                ))}
              </List>
            )}
            <p className="wrap-anywhere text-muted">
              The last 7 daily backups and a few of each other kind are kept in <bdi>{folder}</bdi>. Save a copy to
              another disk now and then, in case this one fails.
            </p>
          </>
        )}
      </Loaded>
    </Section>
  );
}
