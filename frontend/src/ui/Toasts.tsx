import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast } from "radix-ui";
import { createContext, type ReactNode, use, useState } from "react";
import { IconButton } from "./Button";

interface Message {
  tone: "good" | "bad";
  content: ReactNode;
}

const ToastContext = createContext<(message: Message) => void>(() => {});

/** Returns a function that shows a passing message, in place of the one before. */
export function useToast() {
  return use(ToastContext);
}

export function Toasts({ children }: { children: ReactNode }) {
  const [message, setMessage] = useState<Message & { serial: number }>();
  const [show] = useState(
    () => (next: Message) => setMessage((last) => ({ ...next, serial: (last?.serial ?? 0) + 1 })),
  );
  return (
    <ToastContext value={show}>
      {children}
      {message && (
        <Toast.Provider>
          <Toast.Root
            key={message.serial}
            duration={message.tone === "bad" ? 12_000 : 5000}
            className="flex animate-appear items-start gap-2.5 rounded-lg bg-raised py-2 pr-2 pl-3 shadow-float"
          >
            {message.tone === "bad" ? (
              <CircleAlert className="mt-1.5 text-bad" />
            ) : (
              <CircleCheck className="mt-1.5 text-good" />
            )}
            <Toast.Description className="min-w-0 flex-1 py-1">{message.content}</Toast.Description>
            <Toast.Close asChild>
              <IconButton icon={X} label="Dismiss" />
            </Toast.Close>
          </Toast.Root>
          <Toast.Viewport className="fixed right-4 bottom-4 z-60 w-88 max-w-[calc(100vw-2rem)] outline-none" />
        </Toast.Provider>
      )}
    </ToastContext>
  );
}
