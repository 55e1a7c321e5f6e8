import { api, reply } from "@/api/client";
import type { TaskDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { plural } from "@/ui/format";
import { useToast } from "@/ui/Toasts";

/** Attaches files to a task, one after another. */
export function useUpload({ id, companyId }: TaskDetail) {
  const toast = useToast();
  return useAction(
    async (files: File[]) => {
      for (const file of files) {
        const form = new FormData();
        form.append("file", file);
        const params = { path: { companyId, id } };
        await reply(
          api.POST("/api/companies/{companyId}/issues/{id}/attachments", {
            params,
            body: { file: file.name },
            bodySerializer: () => form,
          }),
        );
      }
      return files.length;
    },
    { onDone: (count) => toast({ tone: "good", content: `Attached ${plural(count, "file")}.` }) },
  );
}
