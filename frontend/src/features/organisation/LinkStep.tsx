import { ShieldAlert } from "lucide-react";
import { useRef, useState } from "react";
import { api, refusalWith, reply, textOf } from "@/api/client";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useKeychainSuspicion } from "@/features/accounts/keychain";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { SignInLink } from "@/ui/SignInLink";
import { Step, Steps } from "@/ui/Steps";
import type { SignInPage } from "./AddressStep";
import { syncOrganisation } from "./sync";

interface Props {
  page: SignInPage;
  /** Not called for a member who has yet to choose an organisation. */
  onDone?: () => void;
  onBack: () => void;
  onCancel?: () => void;
}

const takeFocus = (element: HTMLElement | null) => element?.focus();

/** Sends the user to the browser, and takes the link that they bring back. That is in no state, draft or cache. */
export function LinkStep({ page, onDone, onBack, onCancel }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const suspectKeychain = useKeychainSuspicion();
  const [stranger, setStranger] = useState<{ server: string; warning: string }>();

  async function exchange(confirmedServer?: string): Promise<boolean> {
    const body = { address: page.address, link: field.current?.value.trim() ?? "", confirmedServer };
    try {
      const { status } = await reply(api.POST("/api/organisation/session", { body }));
      if (status === "choosing") return false;
    } catch (error) {
      const doubt = refusalWith("confirm_server", error);
      const server = textOf(doubt?.details, "server");
      setStranger(doubt && server ? { server, warning: doubt.message } : undefined);
      if (server) return false;
      field.current?.focus();
      field.current?.select();
      suspectKeychain(error);
    }
    await syncOrganisation();
    return true;
  }
  const signIn = useAction(exchange, { inline: true, onDone: (finished) => finished && onDone?.() });

  function distrust() {
    setStranger(undefined);
    field.current?.form?.reset();
    field.current?.focus();
  }

  return (
    <Form onSubmit={() => signIn.run(undefined)} busy={signIn.busy} className="space-y-4">
      <KeychainTrouble />
      <Steps>
        <Step title="Sign in with your browser">
          <SignInLink ref={takeFocus} url={page.url} />
        </Step>
        <Step title="Copy the link that the page offers, and paste it here">
          <input
            ref={field}
            type="password"
            required
            aria-label="Sign-in link"
            placeholder="openwork://den-auth?…"
            autoComplete="off"
            onChange={() => setStranger(undefined)}
            className="control h-9"
          />
          <p className="text-xs text-muted">It works once, for five minutes. The code alone will do too.</p>
        </Step>
      </Steps>
      <FormError error={signIn.error} />
      {stranger ? (
        <Notice tone="warn" icon={ShieldAlert} title="This link is for another server">
          <p>{stranger.warning}</p>
          <p className="font-mono text-xs text-ink wrap-anywhere">{stranger.server}</p>
          <div className="flex flex-wrap gap-2">
            <Button autoFocus onClick={distrust}>
              Don’t sign in
            </Button>
            <Button busy={signIn.busy} onClick={() => signIn.run(stranger.server)}>
              Trust this server
            </Button>
          </div>
        </Notice>
      ) : (
        <div className="flex justify-end gap-2">
          <Button variant="ghost" onClick={onBack} className="mr-auto">
            Back
          </Button>
          {onCancel && (
            <Button variant="ghost" onClick={onCancel}>
              Cancel
            </Button>
          )}
          <Button type="submit" variant="primary" busy={signIn.busy}>
            Sign in
          </Button>
        </div>
      )}
    </Form>
  );
}
