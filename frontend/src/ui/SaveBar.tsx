import type { Action } from "@/api/useAction";
import { Button } from "./Button";
import { FormError } from "./Form";

interface Props {
  draft: { edited: boolean; clear: () => void };
  save: Pick<Action, "busy" | "error">;
}

/** The end of a form that edits something which already exists. */
export function SaveBar({ draft, save }: Props) {
  return (
    <>
      <FormError error={draft.edited ? save.error : null} />
      <div className="flex items-center justify-end gap-2">
        <p role="status" className="flex-1 text-muted">
          {draft.edited && "Not saved yet"}
        </p>
        {draft.edited && <Button onClick={draft.clear}>Discard</Button>}
        <Button type="submit" variant="primary" disabled={!draft.edited} busy={save.busy}>
          Save
        </Button>
      </div>
    </>
  );
}
