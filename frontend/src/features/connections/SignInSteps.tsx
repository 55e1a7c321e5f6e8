import { LoaderCircle } from "lucide-react";
import { useRef } from "react";
import type { SignInAttempt } from "@/api/types";
import { useAction } from "@/api/useAction";
import { VENDORS, type Vendor } from "@/features/accounts/providers";
import { programName } from "@/features/agents/programs";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { Form, FormError } from "@/ui/Form";
import { SignInLink } from "@/ui/SignInLink";
import { Step, Steps } from "@/ui/Steps";
import type { SignIn } from "./useSignIn";

interface Props {
  provider: Vendor;
  attempt: SignInAttempt;
  signIn: Pick<SignIn, "cancel" | "sendCode">;
}

/** The button that started the sign-in is gone, and the focus would go with it. */
function takeFocus(element: HTMLElement | null) {
  if (!element?.contains(document.activeElement)) element?.focus({ preventScroll: true });
}

/** The link may come later than the steps, and then takes the focus only if the user has not moved it. */
function inheritFocus(link: HTMLElement | null) {
  if (document.activeElement?.contains(link)) link?.focus({ preventScroll: true });
}

/** A sign-in under way: its link, and the code that goes to the vendor's page or comes from it. */
export function SignInSteps({ provider, attempt, signIn }: Props) {
  const { plan, adapterType } = VENDORS[provider];
  const { phase, url, userCode, needsCode, message } = attempt;
  const progress = {
    starting: `Starting ${programName(adapterType)}’s sign-in…`,
    waiting: "Waiting for you to sign in…",
    verifying: "Checking the sign-in…",
    done: "Signed in.",
    failed: message,
  }[phase];
  return (
    <section ref={takeFocus} tabIndex={-1} aria-label={`Sign in to ${plan}`} className="space-y-4 outline-none">
      {url && (
        <Steps>
          <Step title={`Sign in to ${plan} in your browser`}>
            <SignInLink ref={inheritFocus} url={url} variant="primary" />
          </Step>
          {userCode && (
            <Step title="Enter this code there">
              <div className="w-fit [&_code]:py-0.5 [&_code]:text-lg [&_code]:tracking-widest">
                <Copyable text={userCode} />
              </div>
            </Step>
          )}
          {needsCode && (
            <Step title="Paste the code that the page gives you">
              <CodeForm
                send={signIn.sendCode}
                checking={phase !== "waiting"}
                refusal={phase === "waiting" ? message : undefined}
              />
            </Step>
          )}
        </Steps>
      )}
      <div className="flex items-center gap-2">
        <LoaderCircle className="size-3.5 animate-spin text-muted" />
        <p role="status" className="min-w-0 flex-1 text-muted">
          {progress}
        </p>
        {phase !== "done" && (
          <Button variant="ghost" onClick={() => signIn.cancel.run()}>
            Cancel sign-in
          </Button>
        )}
      </div>
    </section>
  );
}

interface CodeProps {
  send: SignIn["sendCode"];
  checking: boolean;
  /** Why the program asks for the code again. */
  refusal?: string;
}

/** The code is worth a sign-in, so it is handled as a key is: in no state or cache. */
function CodeForm({ send, checking, refusal }: CodeProps) {
  const field = useRef<HTMLInputElement>(null);
  const submit = useAction(
    async () => {
      if (!field.current) return;
      const code = field.current.value.trim();
      field.current.value = "";
      await send(code);
    },
    { inline: true },
  );
  const busy = submit.busy || checking;
  return (
    <Form onSubmit={submit.run} busy={busy} className="space-y-2">
      <div className="flex gap-2">
        <input
          ref={field}
          type="password"
          required
          aria-label="Sign-in code"
          autoComplete="off"
          className="control h-8"
        />
        <Button type="submit" busy={busy}>
          Finish
        </Button>
      </div>
      <FormError error={submit.error ?? (refusal ? new Error(refusal) : null)} />
    </Form>
  );
}
