import { useRef } from "react";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useKeychainSuspicion } from "@/features/accounts/keychain";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";

export interface SignInPage {
  /** The server, as the user named it. */
  address: string;
  url: string;
}

interface Props {
  defaultAddress: string;
  onFound: (page: SignInPage) => void;
  onCancel?: () => void;
}

export function AddressStep({ defaultAddress, onFound, onCancel }: Props) {
  // Only an address that the app has accepted is remembered: a sign-in link may be pasted here by mistake.
  const remembered = useDraft("organisation-server", { address: "" });
  const suspectKeychain = useKeychainSuspicion();
  const field = useRef<HTMLInputElement>(null);
  const find = useAction(
    async () => {
      const typed = field.current?.value.trim();
      const body = { address: typed || defaultAddress };
      const { url } = await reply(api.POST("/api/organisation/sign-in-page", { body })).catch(suspectKeychain);
      const [address = url] = url.split("?");
      remembered.change({ address: typed ? address : "" });
      return { address, url };
    },
    { inline: true, onDone: onFound },
  );
  return (
    <Form onSubmit={find.run} busy={find.busy} className="space-y-4">
      <KeychainTrouble />
      <TextField
        ref={field}
        label="Server address"
        literal
        autoFocus
        inputMode="url"
        placeholder={defaultAddress}
        defaultValue={remembered.value.address}
        hint="Your organisation’s OpenWork server. Leave it empty for OpenWork’s hosted service."
      />
      <FormError error={find.error} />
      <div className="flex justify-end gap-2">
        {onCancel && (
          <Button variant="ghost" onClick={onCancel}>
            Cancel
          </Button>
        )}
        <Button type="submit" variant="primary" busy={find.busy}>
          Continue
        </Button>
      </div>
    </Form>
  );
}
