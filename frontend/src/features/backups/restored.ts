import { useEffect } from "react";
import { api, reply } from "@/api/client";
import { fullTime } from "@/ui/format";
import { useToast } from "@/ui/Toasts";

const NEWS = "restored-backup";

export async function lastRestore() {
  return (await reply(api.GET("/api/instance/restore"))).last;
}

/** Starts the page afresh from the top, since the company or task on it may be gone. */
export function startOver(backupTakenAt: string): void {
  sessionStorage.setItem(NEWS, backupTakenAt);
  location.assign("/");
}

/** For a page that lost its connection: it must not go on showing data that a restore has replaced. */
export async function startOverIfRestored(): Promise<void> {
  const last = await lastRestore().catch(() => undefined);
  const endedAt = Date.parse(last?.endedAt ?? "");
  if (last && !last.error && endedAt > performance.timeOrigin && endedAt <= Date.now()) {
    startOver(last.backup.createdAt);
  }
}

/** Says why the page has just started over. */
export function useRestoreNews(): void {
  const toast = useToast();
  useEffect(() => {
    const takenAt = sessionStorage.getItem(NEWS);
    sessionStorage.removeItem(NEWS);
    if (takenAt) toast({ tone: "good", content: `Restored the backup of ${fullTime(takenAt)}.` });
  }, [toast]);
}
