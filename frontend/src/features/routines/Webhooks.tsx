import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { components } from "@/api/schema";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { Dialog } from "@/ui/Dialog";
import { FormDialog } from "@/ui/FormDialog";
import { Choices } from "@/ui/fields";
import type { Trigger } from "./queries";

type Saved = components["schemas"]["SavedTrigger"];

const SIGNING = [
  {
    value: "bearer",
    label: "Bearer token",
    detail: "The sender puts the secret in a header. The simplest choice.",
    usage: "Send a POST with the header Authorization: Bearer, then the secret. A JSON body goes to the agent.",
  },
  {
    value: "hmac_sha256",
    label: "Signed with a timestamp",
    detail: "The secret is never sent, and a call can’t be replayed.",
    usage:
      "Send the Unix time as X-Paperclip-Timestamp. As X-Paperclip-Signature, send the hex HMAC-SHA256 of that time, a dot and the body.",
  },
  {
    value: "github_hmac",
    label: "Signed by GitHub",
    detail: "For GitHub, and for senders that sign as it does.",
    usage: "On GitHub, paste the secret and choose the content type application/json.",
  },
  {
    value: "none",
    label: "No secret",
    detail: "Any program of yours on this computer can call it, except an agent.",
    usage: "Send a POST. A JSON body goes to the agent.",
  },
] as const;

export function signingOf({ signingMode }: Trigger) {
  return SIGNING.find(({ value }) => value === signingMode) ?? SIGNING[0];
}

function addressOf({ publicId }: Trigger): string {
  return `${location.origin}/api/routine-triggers/public/${publicId}/fire`;
}

/** The secret goes straight to the dialog's state. As the action's result it would stay in the cache. */
function useSecretOnce(request: () => Promise<Saved>) {
  const [saved, setSaved] = useState<Saved>();
  return [saved, useAction(async () => setSaved(await request()), { inline: true })] as const;
}

export function NewWebhookDialog({ routineId, onClose }: { routineId: string; onClose: () => void }) {
  const [signingMode, setSigningMode] = useState<(typeof SIGNING)[number]["value"]>("bearer");
  const [saved, add] = useSecretOnce(() =>
    reply(api.POST("/api/routines/{id}/triggers", { ...byId(routineId), body: { kind: "webhook", signingMode } })),
  );
  if (saved) return <Handover {...saved} onClose={onClose} />;
  return (
    <FormDialog title="Add a webhook" verb="Add webhook" frame="medium" action={add} onClose={onClose}>
      <Choices
        label="How the sender proves itself"
        value={signingMode}
        onChange={setSigningMode}
        options={[...SIGNING]}
      />
      {signingMode !== "none" && <KeychainTrouble />}
    </FormDialog>
  );
}

export function NewSecretDialog({ trigger, onClose }: { trigger: Trigger; onClose: () => void }) {
  const [saved, rotate] = useSecretOnce(() =>
    reply(api.POST("/api/routine-triggers/{id}/rotate-secret", byId(trigger.id))),
  );
  if (saved) return <Handover {...saved} onClose={onClose} />;
  return (
    <FormDialog title="Make a new secret?" verb="Make secret" action={rotate} onClose={onClose}>
      <p className="text-soft">Calls with any earlier secret are refused from then on. The address stays the same.</p>
      <KeychainTrouble />
    </FormDialog>
  );
}

interface HandoverProps extends Pick<Saved, "trigger">, Partial<Pick<Saved, "secretMaterial">> {
  onClose: () => void;
}

/** What a sender needs. The secret is there only just after it was made. */
export function Handover({ trigger, secretMaterial, onClose }: HandoverProps) {
  return (
    <Dialog title="How to call the webhook" frame="medium" onClose={onClose}>
      <div className="space-y-4">
        <p className="text-soft">{signingOf(trigger).usage}</p>
        <fieldset className="min-w-0 space-y-1.5">
          <legend className="font-medium">Address</legend>
          <Copyable text={secretMaterial?.webhookUrl ?? addressOf(trigger)} />
          <p className="text-xs text-muted">
            It is on this computer only. A sender elsewhere needs a tunnel that forwards this address and no other.
          </p>
        </fieldset>
        {secretMaterial?.webhookSecret && (
          <fieldset className="min-w-0 space-y-1.5">
            <legend className="font-medium">Secret</legend>
            <Copyable text={secretMaterial.webhookSecret} />
            <p className="text-xs text-muted">Copy it now. It won’t be shown again.</p>
          </fieldset>
        )}
        <div className="flex justify-end">
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
