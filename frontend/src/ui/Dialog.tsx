import { clsx } from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";
import { FormError } from "./Form";
import { isComposing, isEnter, isFocusTaken } from "./keyboard";

const frames = {
  narrow: "mx-auto w-full max-w-md rounded-xl bg-raised animate-appear",
  medium: "mx-auto w-full max-w-xl rounded-xl bg-raised animate-appear",
  wide: "mx-auto w-full max-w-2xl rounded-xl bg-raised animate-appear",
  drawer: "fixed inset-y-0 left-0 w-64 bg-canvas",
};

interface ModalProps {
  onClose: () => void;
  frame?: keyof typeof frames;
  children: ReactNode;
}

/** The bare frame of a dialog, open for as long as it is rendered. It must contain a ModalTitle. */
export function Modal({ onClose, frame = "narrow", children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-scrim px-3 pt-[12vh] pb-6">
          <Primitive.Content
            aria-describedby={undefined}
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              if (opener instanceof HTMLElement && !isFocusTaken(opener)) opener.focus();
            }}
            // A click beside the fields leaves the focus on the frame, where the form would not hear its shortcut.
            onKeyDown={(event) => {
              if (event.target !== event.currentTarget || !isEnter(event) || !(event.metaKey || event.ctrlKey)) return;
              event.currentTarget.querySelector("form")?.requestSubmit();
            }}
            className={clsx("shadow-float outline-none", frames[frame])}
          >
            {children}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export const ModalTitle = Primitive.Title;

export function Dialog({ title, onClose, frame, children }: ModalProps & { title: string }) {
  return (
    <Modal onClose={onClose} frame={frame}>
      <div className="relative p-5">
        <ModalTitle className="mb-3 pr-8 text-lg font-semibold">{title}</ModalTitle>
        {children}
        <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-4.5 right-4" />
      </div>
    </Modal>
  );
}

interface ConfirmProps {
  title: string;
  verb: string;
  action: { run: () => void; busy: boolean; error: Error | null };
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, verb, action, onClose, children }: ConfirmProps) {
  // The action outlives the dialog, and may hold the error of an earlier opening.
  const [earlier] = useState(action.error);
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="space-y-4">
        <p className="text-soft">{children}</p>
        <FormError error={action.error === earlier ? null : action.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" busy={action.busy} onClick={() => action.run()}>
            {verb}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
