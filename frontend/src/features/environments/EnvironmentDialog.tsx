import type { SandboxProvider } from "@/api/types";
import type { Kind } from "./kinds";
import { ProviderDialog } from "./ProviderDialog";
import { SandboxDialog } from "./SandboxDialog";
import { type Opening, SettingsDialog } from "./SettingsDialog";
import { SshDialog } from "./SshDialog";

export function EnvironmentDialog({
  kind,
  provider,
  ...opening
}: Opening & { kind: Kind; provider?: SandboxProvider }) {
  if (kind === "sandbox") return <SandboxDialog {...opening} />;
  if (kind === "ssh") return <SshDialog {...opening} />;
  if (provider?.available) return <ProviderDialog {...opening} provider={provider} />;
  return (
    <SettingsDialog {...opening} what="an environment" driver={opening.stored?.driver ?? "local"}>
      {provider && <p className="text-muted">Its other settings can be changed once its plugin is running.</p>}
    </SettingsDialog>
  );
}
