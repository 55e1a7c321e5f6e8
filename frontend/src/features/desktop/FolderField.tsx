import { useMutation } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { api, reply } from "@/api/client";
import { Button } from "@/ui/Button";
import { Field, VERBATIM } from "@/ui/fields";
import { useToast } from "@/ui/Toasts";
import { inWindow } from "./window";

interface FolderFieldProps {
  label: string;
  hint?: ReactNode;
  placeholder: string;
  required?: boolean;
  className?: string;
  value: string;
  onChange: (folder: string) => void;
}

/** A folder's path. The desktop window has the system's dialog beside it; a browser cannot name a folder. */
export function FolderField({ label, hint, className, value, onChange, ...rest }: FolderFieldProps) {
  const toast = useToast();
  const choose = useMutation({
    mutationFn: () => reply(api.POST("/api/desktop/folder", { body: { start: value } })),
    onSuccess: ({ path }) => path && onChange(path),
    onError: (error) => toast({ tone: "bad", content: error.message }),
  });
  return (
    <Field label={label} hint={hint} className={className}>
      {(control) => (
        <div className="flex gap-2">
          <input
            dir="ltr"
            {...VERBATIM}
            value={value}
            onChange={(event) => onChange(event.target.value)}
            className="control h-9 min-w-0 not-placeholder-shown:font-mono"
            {...control}
            {...rest}
          />
          {inWindow() && (
            <Button icon={FolderOpen} busy={choose.isPending} onClick={() => choose.mutate()} className="h-9">
              Choose…
            </Button>
          )}
        </div>
      )}
    </Field>
  );
}
