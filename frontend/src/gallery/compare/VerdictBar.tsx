import { Check, Undo2, X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { FormError } from "@/ui/Form";
import { isComposing, isEnter, useShortcut } from "@/ui/keyboard";
import { Hint } from "./marks";
import type { ReviewedChange, Verdict } from "./report";

const LONGEST_NOTE = 4000;

type Decision = Verdict["decision"];

interface VerdictBarProps {
  change: ReviewedChange;
  onDecide: (verdict: Verdict) => Promise<void>;
}

export function VerdictBar({ change, onDecide }: VerdictBarProps) {
  const { id, verdict, fingerprint } = change;
  const draft = useDraft(`review:${id}`, { note: verdict?.note ?? "" });
  const { note } = draft.value;
  const field = useRef<HTMLInputElement>(null);
  /** What Enter does while the note has the focus. */
  const [intent, setIntent] = useState<Decision>();
  const [saving, setSaving] = useState<Decision>();
  const [error, setError] = useState<Error | null>(null);

  async function decide(decision: Decision) {
    if (saving) return;
    setSaving(decision);
    setError(null);
    try {
      await onDecide({ decision, note, fingerprint });
      // A note outlives a verdict that is taken back, since the next one may want it.
      if (decision === "undecided") draft.change({ note });
      else draft.clear();
      field.current?.blur();
    } catch (refusal) {
      setError(refusal as Error);
    } finally {
      setSaving(undefined);
    }
  }

  function write(decision: Decision) {
    field.current?.focus();
    setIntent(decision);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (event.key === "Escape" && !isComposing(event)) event.currentTarget.blur();
    if (isEnter(event) && intent) void decide(intent);
  }

  useShortcut(["a"], () => decide("accepted"));
  useShortcut(["n"], () => write("accepted"));
  useShortcut(["r"], () => write("rejected"));
  useShortcut(["u"], () => verdict && decide("undecided"));

  const keyOf = (decision: Decision, key: string) =>
    intent ? intent === decision && <Hint>↵</Hint> : <Hint>{key}</Hint>;
  return (
    <footer className="shrink-0 space-y-2 border-t px-4 py-3 md:px-5">
      <FormError error={error} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <div className="relative min-w-48 flex-1 max-sm:basis-full">
          <input
            ref={field}
            aria-label="Note"
            dir="auto"
            autoComplete="off"
            maxLength={LONGEST_NOTE}
            placeholder={intent === "rejected" ? "What should change?" : "Add a note"}
            value={note}
            onChange={(event) => draft.change({ note: event.target.value })}
            onFocus={() => setIntent((now) => now ?? verdict?.decision)}
            // A field keeps the focus while another window is in front.
            onBlur={({ target }) => document.activeElement !== target && setIntent(undefined)}
            onKeyDown={onKeyDown}
            className="peer control h-8 sm:pr-11"
          />
          <span className="pointer-events-none absolute top-1.75 right-2 peer-focus:hidden">
            <Hint>N</Hint>
          </span>
          <span className="pointer-events-none absolute top-1.75 right-2 hidden peer-focus:block">
            <Hint>Esc</Hint>
          </span>
        </div>
        {verdict && (
          <Button variant="ghost" icon={Undo2} aria-keyshortcuts="u" onClick={() => decide("undecided")}>
            Undo <Hint>U</Hint>
          </Button>
        )}
        <Button
          icon={X}
          aria-pressed={verdict?.decision === "rejected"}
          aria-keyshortcuts="r"
          busy={saving === "rejected"}
          onClick={() => decide("rejected")}
          className="w-29 aria-pressed:border-bad/40 aria-pressed:bg-bad-wash aria-pressed:text-bad [&>svg]:text-bad"
        >
          Reject {keyOf("rejected", "R")}
        </Button>
        <Button
          icon={Check}
          aria-pressed={verdict?.decision === "accepted"}
          aria-keyshortcuts="a"
          busy={saving === "accepted"}
          onClick={() => decide("accepted")}
          className="w-29 aria-pressed:border-good/40 aria-pressed:bg-good-wash aria-pressed:text-good [&>svg]:text-good"
        >
          Accept {keyOf("accepted", "A")}
        </Button>
      </div>
    </footer>
  );
}
