import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";

export function RestoreProject({ projectId, className }: { projectId: string; className?: string }) {
  const restore = useAction(() =>
    reply(api.PATCH("/api/projects/{id}", { ...byId(projectId), body: { archivedAt: null } })),
  );
  return (
    <Button busy={restore.busy} onClick={() => restore.run()} className={className}>
      Restore the project
    </Button>
  );
}
