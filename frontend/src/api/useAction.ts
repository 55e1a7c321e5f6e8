import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useToast } from "@/ui/Toasts";
import { refreshRecords } from "./cache";

interface Options<Out> {
  /** Called once the screen shows the change. */
  onDone?: (result: Out) => void;
  /** Set by callers that show `error` themselves. Otherwise a failure is shown as a toast. */
  inline?: boolean;
}

export interface Action<In = void> {
  run: (input: In) => void;
  busy: boolean;
  error: Error | null;
}

/** A change made by the user. Its input and result pass through the mutation cache, so neither may hold a secret. */
export function useAction<In = void, Out = unknown>(
  perform: (input: In) => Promise<Out>,
  { onDone, inline }: Options<Out> = {},
): Action<In> {
  const client = useQueryClient();
  const toast = useToast();
  const mutation = useMutation({
    mutationFn: perform,
    onSuccess: async (result) => {
      await refreshRecords(client);
      onDone?.(result);
    },
    onError: (error) => {
      if (!inline) toast({ tone: "bad", content: error.message });
    },
  });
  return { run: mutation.mutate, busy: mutation.isPending, error: mutation.error };
}
