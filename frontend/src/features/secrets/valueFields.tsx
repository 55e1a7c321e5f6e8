import type { ComponentProps, KeyboardEvent } from "react";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { Field, TextArea, VERBATIM } from "@/ui/fields";
import { isEnter } from "@/ui/keyboard";

/** Copying adds space around a token. A value of several lines, such as a private key, is kept whole. */
export function tidied(value: string): string {
  return value.trim().includes("\n") ? value : value.trim();
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (!isEnter(event) || event.shiftKey) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** A password field that keeps line breaks, whether pasted or typed with Shift-Enter. */
export function MaskedArea(props: ComponentProps<"textarea">) {
  return (
    <TextArea
      dir="ltr"
      {...VERBATIM}
      onKeyDown={submitOnEnter}
      className="control max-h-40 min-h-9 py-1.75 font-mono [-webkit-text-security:disc]"
      {...props}
    />
  );
}

/** What is typed here is in no draft. */
export function SecretValueField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  return (
    <>
      <Field label="Value" hint="It goes into the keychain, and isn’t shown again.">
        {(control) => (
          <MaskedArea {...control} required value={value} onChange={(event) => onChange(event.target.value)} />
        )}
      </Field>
      <KeychainTrouble />
    </>
  );
}
