import type { ReactNode } from "react";
import type { Action } from "@/api/useAction";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form, FormError } from "./Form";

interface Props {
  title: string;
  verb: string;
  action: Action;
  frame?: "narrow" | "medium";
  onClose: () => void;
  children: ReactNode;
}

/** A few fields that lead to one action. */
export function FormDialog({ title, verb, action, frame, onClose, children }: Props) {
  return (
    <Dialog title={title} frame={frame} onClose={onClose}>
      <Form onSubmit={action.run} busy={action.busy} className="space-y-4">
        {children}
        <FormError error={action.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={action.busy}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
