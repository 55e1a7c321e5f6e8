import { History } from "lucide-react";
import { Offer } from "@/ui/Offer";
import { useRestoreFromFile } from "./useRestoreFromFile";

/** The way in on a new computer, which has no company and so no Settings yet. */
export function RestoreOffer() {
  const { button, error } = useRestoreFromFile("Restore a backup");
  return (
    <Offer icon={History} title="Moving from another computer?" detail="Pick up where you left off." error={error}>
      {button}
    </Offer>
  );
}
