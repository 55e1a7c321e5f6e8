import { queryOptions } from "@tanstack/react-query";
import { api, byId, reply } from "@/api/client";
import type { components } from "@/api/schema";

type Schemas = components["schemas"];
export type TaskChanges = Schemas["WorktreeChanges"];
export type Obstacle = Schemas["WorktreeObstacle"];
export type ChangedFile = Schemas["ChangedFile"];
export type Patch = Schemas["GitPatch"];
export type PatchLine = Schemas["PatchLine"];

/** No event tells of what the user does in git, so coming back to the window looks again. */
export const changesQuery = (taskId: string) =>
  queryOptions({
    queryKey: ["disk", "changes", taskId],
    queryFn: () => reply(api.GET("/api/issues/{id}/changes", byId(taskId))),
    gcTime: 0,
    refetchOnWindowFocus: "always",
  });

/** Two versions of a file always differ in the same way. */
export const patchQuery = (taskId: string, { oldBlob, newBlob }: ChangedFile) =>
  queryOptions({
    queryKey: ["patch", oldBlob, newBlob],
    queryFn: () =>
      reply(
        api.GET("/api/issues/{id}/changes/patch", { params: { path: { id: taskId }, query: { oldBlob, newBlob } } }),
      ),
  });

/** Controls other than the tab, and the marks that can make code read in another order than it runs. */
const UNSEEN = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export function visible(text: string): string {
  return text.replace(UNSEEN, (mark) => `⟨U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

export const LINE_LOOKS = {
  added: { row: "bg-good-wash", sign: "+", ink: "text-good" },
  removed: { row: "bg-bad-wash", sign: "−", ink: "text-bad" },
  same: { row: "", sign: "", ink: "" },
};
