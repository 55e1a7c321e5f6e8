import { queryOptions } from "@tanstack/react-query";
import { ApiError, api, reply } from "@/api/client";
import type { components } from "@/api/schema";
import { isolated, plural } from "@/ui/format";
import { lastRestore, startOver } from "./restored";

export type Backup = components["schemas"]["Backup"];

export const backupsQuery = queryOptions({
  queryKey: ["backups"],
  queryFn: () => reply(api.GET("/api/instance/backups")),
});

export const KINDS: Record<Backup["kind"], string> = {
  daily: "Daily",
  manual: "Taken by you",
  "before-upgrade": "Before an upgrade",
  "before-restore": "Before a restore",
  uploaded: "From a file",
};

const NAMED_COMPANIES = 2;

export function contentsOf({ companies, tasks }: Backup): string {
  if (companies.length === 0) return "No companies";
  const names =
    companies.length > NAMED_COMPANIES ? `${companies.length} companies` : companies.map(isolated).join(" and ");
  return `${names}, ${plural(tasks, "task")}`;
}

export function upload(file: File): Promise<Backup> {
  return reply(
    api.POST("/api/instance/backups/upload", {
      headers: { "Content-Type": "application/octet-stream" },
      body: file.name,
      bodySerializer: () => file,
    }),
  );
}

const POLL_MS = 200;
/** The connection breaks as the data closes. More breaks than this mean that the app has gone. */
const MOST_BREAKS = 10;

/** Ends only by failing, or with the page. */
export async function restore(backup: Backup): Promise<never> {
  const { id } = await reply(api.POST("/api/instance/restore", { body: { path: backup.path } }));
  for (let breaks = 0; ; ) {
    const last = await lastRestore().catch((error) => {
      if (!(error instanceof ApiError) || error.status !== 0 || ++breaks > MOST_BREAKS) throw error;
    });
    if (last?.id === id && last.error) throw new Error(`Nothing was restored. ${last.error}`);
    if (last?.id === id) {
      startOver(last.backup.createdAt);
      return new Promise(() => {});
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
