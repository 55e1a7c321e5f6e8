import { FolderOpen, Square } from "lucide-react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";

export function StopButton({ runId }: { runId: string }) {
  const stop = useAction(() => reply(api.POST("/api/heartbeat-runs/{id}/cancel", byId(runId))));
  return (
    <Button
      size="small"
      icon={Square}
      busy={stop.busy}
      onClick={() => stop.run()}
      className="[&>.lucide-square]:scale-75 [&>.lucide-square]:fill-current"
    >
      Stop
    </Button>
  );
}

export function OpenFolderButton({ runId }: { runId: string }) {
  const open = useAction(() => reply(api.POST("/api/heartbeat-runs/{id}/open-folder", byId(runId))));
  return (
    <Button variant="ghost" size="small" icon={FolderOpen} busy={open.busy} onClick={() => open.run()}>
      <span className="max-sm:sr-only">Open folder</span>
    </Button>
  );
}
