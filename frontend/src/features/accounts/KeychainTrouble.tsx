import { useQuery } from "@tanstack/react-query";
import { LockKeyhole } from "lucide-react";
import { api, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { Notice } from "@/ui/Notice";

/** Says why the keychain cannot be used and offers the ways out. While it works, this shows nothing. */
export function KeychainTrouble() {
  const keychain = useQuery(instanceQuery).data?.keychain;
  if (!keychain || keychain.state === "ready") return null;
  return (
    <Notice tone="warn" icon={LockKeyhole} title={keychain.message}>
      <p>Keys are never written to a file, so they need the keychain or this app’s memory.</p>
      <KeychainFixes />
    </Notice>
  );
}

export function KeychainFixes() {
  const locked = useQuery(instanceQuery).data?.keychain.state === "locked";
  const unlock = useAction(() => reply(api.POST("/api/instance/keychain/unlock")), { inline: true });
  const holdInMemory = useAction(() => reply(api.POST("/api/instance/keychain/memory")), { inline: true });
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button busy={unlock.busy} onClick={() => unlock.run()}>
          {locked ? "Unlock" : "Check again"}
        </Button>
        <Button busy={holdInMemory.busy} onClick={() => holdInMemory.run()}>
          Hold keys in memory until I quit
        </Button>
      </div>
      <FormError error={holdInMemory.error ?? unlock.error} />
    </>
  );
}
