import { CircleAlert, CircleCheck, Fingerprint, ShieldAlert } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/api/client";
import type { Probe } from "@/api/types";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { Notice } from "@/ui/Notice";

interface HostKey {
  changed: boolean;
  fingerprint: string;
  knownHosts: string;
}

/** The key that a test stopped at, for the user to judge. */
export function hostKeyIn({ details }: Probe): HostKey | undefined {
  const changed = details.code === "host_key_changed";
  const fingerprint = textOf(details, "fingerprint");
  const knownHosts = textOf(details, "knownHosts");
  if (!fingerprint || !knownHosts || !(changed || details.code === "host_key_unknown")) return undefined;
  return { changed, fingerprint, knownHosts };
}

interface Trusting {
  onTrust: (knownHosts: string) => void;
  onDismiss: () => void;
}

/** What a test found. */
export function Verdict({ probe, ...trusting }: Trusting & { probe: Probe }) {
  const hostKey = hostKeyIn(probe);
  if (hostKey) return <HostKeyQuestion key={hostKey.fingerprint} hostKey={hostKey} {...trusting} />;
  return (
    <Notice
      tone={probe.ok ? "calm" : "bad"}
      icon={probe.ok ? CircleCheck : CircleAlert}
      title={probe.ok ? "The test passed" : "The test failed"}
    >
      <p className="wrap-anywhere">{probe.summary}</p>
    </Notice>
  );
}

function HostKeyQuestion({ hostKey, onTrust, onDismiss }: Trusting & { hostKey: HostKey }) {
  const { changed, fingerprint, knownHosts } = hostKey;
  const [checked, setChecked] = useState(false);
  return (
    <Notice
      tone={changed ? "bad" : "warn"}
      icon={changed ? ShieldAlert : Fingerprint}
      title={changed ? "This host’s key has changed" : "Is this the right host?"}
    >
      <p>
        {changed
          ? "Someone may be posing as it, and would get your agents’ work. Nothing was sent to it. Go on only if you know why, such as after a reinstall. It now shows this fingerprint:"
          : "Paperclip hasn’t met it before. Compare this fingerprint with the one that its owner gives you:"}
      </p>
      <Copyable text={fingerprint} />
      {changed && (
        <label className="flex gap-2.5 text-ink">
          <input
            type="checkbox"
            checked={checked}
            onChange={({ target }) => setChecked(target.checked)}
            className="mt-0.5 size-4 shrink-0"
          />
          I have checked this fingerprint with the host’s owner
        </label>
      )}
      <div className="flex flex-wrap gap-2">
        <Button
          variant={changed ? "danger" : "secondary"}
          disabled={changed && !checked}
          onClick={() => onTrust(knownHosts)}
        >
          {changed ? "Trust the new key" : "Trust this host"}
        </Button>
        <Button variant="ghost" onClick={onDismiss}>
          Don’t trust
        </Button>
      </div>
    </Notice>
  );
}
