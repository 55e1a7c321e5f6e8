import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { FileArchive } from "lucide-react";
import { type DragEvent, useRef, useState } from "react";
import { FolderField } from "@/features/desktop/FolderField";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { type Previewed, previewOf } from "./source";

const DROPPED_FOLDER = new Error("A folder can’t be dropped here. Give its path instead, or zip it first.");

/** A folder is given by its path, since WebKit's folder picker leaves out hidden files such as .paperclip.yaml. */
export function ChoosePackage({ onPreviewed }: { onPreviewed: (previewed: Previewed) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  const draft = useDraft("import", { path: "" });
  const [dragging, setDragging] = useState(false);
  const read = useMutation({
    mutationFn: (chosen: File | string | Error) =>
      chosen instanceof Error ? Promise.reject(chosen) : previewOf(chosen),
    onSuccess: onPreviewed,
  });
  const readingPath = read.isPending && typeof read.variables === "string";

  function onDrop(event: DragEvent) {
    setDragging(false);
    const [item] = event.dataTransfer.items;
    const file = item?.webkitGetAsEntry()?.isDirectory ? DROPPED_FOLDER : item?.getAsFile();
    if (file && !read.isPending) read.mutate(file);
  }

  return (
    <Form onSubmit={() => read.mutate(draft.value.path)} busy={read.isPending} className="space-y-4 p-5">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same from the keyboard. */}
      <div
        onDragOver={() => setDragging(true)}
        onDragLeave={() => setDragging(false)}
        onDrop={onDrop}
        className={clsx(
          "flex flex-col items-center gap-3 rounded-lg border border-dashed px-4 py-7 text-muted",
          dragging ? "border-accent bg-accent-wash" : "border-line-strong",
        )}
      >
        <FileArchive className="size-6" />
        <Button autoFocus busy={read.isPending && !readingPath} onClick={() => picker.current?.click()}>
          Choose a zip file
        </Button>
        <p className="text-xs">or drop one here</p>
        <input
          ref={picker}
          type="file"
          accept=".zip,application/zip"
          aria-label="Zip file"
          hidden
          onChange={({ target }) => {
            const [file] = target.files ?? [];
            if (file) read.mutate(file);
            target.value = "";
          }}
        />
      </div>
      <div className="flex items-start gap-2">
        <FolderField
          label="Or the path of a folder"
          required
          placeholder="~/Downloads/my-company"
          hint="The folder that has COMPANY.md in it."
          value={draft.value.path}
          onChange={(path) => draft.change({ path })}
          className="flex-1"
        />
        <Button type="submit" busy={readingPath} className="mt-6.5 h-9">
          Preview
        </Button>
      </div>
      <FormError error={read.error} />
    </Form>
  );
}
