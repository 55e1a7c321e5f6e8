import { Outlet } from "@tanstack/react-router";
import { CirclePause } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useCompany } from "@/features/company/context";
import { NewTaskDialog } from "@/features/tasks/NewTaskDialog";
import { NewTaskContext, type TaskPreset, usePresetHere } from "@/features/tasks/newTask";
import { Button } from "@/ui/Button";
import { Modal, ModalTitle } from "@/ui/Dialog";
import { useShortcut } from "@/ui/keyboard";
import { OpenSidebar } from "@/ui/Page";
import { CommandPalette } from "./CommandPalette";
import { Sidebar } from "./Sidebar";
import { usePause } from "./usePause";

const TrialBar = lazy(async () => ({ default: (await import("@/features/trial/TrialBar")).TrialBar }));

type Overlay = { kind: "sidebar" } | { kind: "palette" } | { kind: "new-task"; preset: TaskPreset };

export function Shell() {
  const [overlay, setOverlay] = useState<Overlay>();
  const { simulated } = useCompany();
  const close = () => setOverlay(undefined);
  const openPalette = () => setOverlay({ kind: "palette" });
  const presetHere = usePresetHere();
  const openNewTask = (preset = presetHere()) => setOverlay({ kind: "new-task", preset });
  useShortcut(["mod+k"], overlay?.kind === "palette" ? close : openPalette);
  useShortcut(["c"], openNewTask);

  return (
    <NewTaskContext value={openNewTask}>
      <div className="flex min-h-0 flex-1">
        <div className="w-56 shrink-0 max-md:hidden">
          <Sidebar onSearch={openPalette} />
        </div>
        <main className="flex min-w-0 flex-1 flex-col overflow-hidden bg-surface md:my-2 md:mr-2 md:rounded-xl md:border">
          <Suspense>{simulated && <TrialBar />}</Suspense>
          <PausedBanner />
          <OpenSidebar value={() => setOverlay({ kind: "sidebar" })}>
            <Outlet />
          </OpenSidebar>
        </main>
      </div>
      {overlay?.kind === "sidebar" && (
        <Modal frame="drawer" onClose={close}>
          <ModalTitle className="sr-only">Sidebar</ModalTitle>
          <Sidebar onSearch={openPalette} onNavigate={close} />
        </Modal>
      )}
      {overlay?.kind === "palette" && <CommandPalette onClose={close} />}
      {overlay?.kind === "new-task" && <NewTaskDialog preset={overlay.preset} onClose={close} />}
    </NewTaskContext>
  );
}

function PausedBanner() {
  const { paused, busy, toggle } = usePause();
  if (!paused) return null;
  return (
    <div className="flex items-center gap-2.5 border-b border-warn/25 bg-warn-wash py-2 pr-3 pl-4 md:pl-5">
      <CirclePause className="text-warn" />
      <p role="status" className="flex-1 text-soft">
        <strong className="font-semibold text-ink">Everything is paused.</strong> No agent works until you resume.
      </p>
      <Button size="small" busy={busy} onClick={toggle}>
        Resume
      </Button>
    </div>
  );
}
