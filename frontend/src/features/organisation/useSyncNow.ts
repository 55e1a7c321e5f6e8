import { useAction } from "@/api/useAction";
import { useToast } from "@/ui/Toasts";
import { syncOrganisation } from "./sync";

const OUTCOMES = { applied: "Synced. The providers were updated.", noop: "Synced. Nothing has changed." };

/** A sync that the user asks for, and so is told about. */
export function useSyncNow({ inline = false } = {}) {
  const toast = useToast();
  return useAction(
    async () => {
      const { status, message } = await syncOrganisation();
      if (status === "applied" || status === "noop") return OUTCOMES[status];
      throw new Error(message ?? "You are no longer signed in to an organisation.");
    },
    { inline, onDone: (content) => toast({ tone: "good", content }) },
  );
}
