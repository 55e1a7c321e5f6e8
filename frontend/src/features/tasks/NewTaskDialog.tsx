import { X } from "lucide-react";
import { IconButton } from "@/ui/Button";
import { Modal, ModalTitle } from "@/ui/Dialog";
import type { TaskPreset } from "./newTask";
import { TaskForm } from "./TaskForm";

export function NewTaskDialog({ preset, onClose }: { preset: TaskPreset; onClose: () => void }) {
  return (
    <Modal frame="wide" onClose={onClose}>
      <div className="-mb-2 flex items-center justify-between pt-3 pr-3 pl-5">
        <ModalTitle className="font-medium text-muted">
          {preset.parent ? `New subtask of ${preset.parent.identifier}` : "New task"}
        </ModalTitle>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <TaskForm preset={preset} onCreated={onClose} />
    </Modal>
  );
}
