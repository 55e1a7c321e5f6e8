import { type ChangeEvent, useRef, useState } from "react";
import { textOf } from "@/api/client";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { MaskedArea } from "@/features/secrets/valueFields";
import { Choices, Field, TextField } from "@/ui/fields";
import { SSH_PORT } from "./kinds";
import { type Opening, SettingsDialog } from "./SettingsDialog";

/** The key and its passphrase are in uncontrolled fields, and so in no attribute, React state or cache. */
export function SshDialog(opening: Opening) {
  const { stored } = opening;
  const config = stored?.config ?? {};
  const before = {
    host: textOf(config, "host") ?? "",
    port: String(config.port ?? SSH_PORT),
    username: textOf(config, "username") ?? "",
    folder: textOf(config, "remoteWorkspacePath") ?? "",
    signIn: stored && !stored.hasKey ? "agent" : "key",
  };
  const [form, setForm] = useState(before);
  const key = useRef<HTMLTextAreaElement>(null);
  const passphrase = useRef<HTMLInputElement>(null);
  const noteEdit = () => setForm({ ...form });
  const bind = (field: keyof typeof form) => ({
    value: form[field],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setForm({ ...form, [field]: target.value }),
  });

  function credentials() {
    // An empty key forgets the stored one, and a missing one keeps it.
    if (form.signIn === "agent") return stored?.hasKey ? { privateKey: "" } : {};
    const pasted = key.current?.value.trim();
    return pasted ? { privateKey: `${pasted}\n`, passphrase: passphrase.current?.value || undefined } : {};
  }

  return (
    <SettingsDialog
      {...opening}
      what="an SSH host"
      driver="ssh"
      revision={form}
      newHost={!config.knownHosts || form.host !== before.host || form.port !== before.port}
      readConfig={() => ({
        host: form.host.trim(),
        port: Number(form.port),
        username: form.username.trim(),
        remoteWorkspacePath: form.folder.trim() || null,
        ...credentials(),
      })}
    >
      <div className="grid grid-cols-[1fr_6rem] gap-4 sm:grid-cols-[3fr_6rem_2fr]">
        <TextField label="Host" literal required placeholder="Its name or address" {...bind("host")} />
        <TextField label="Port" type="number" required min={1} max={65535} {...bind("port")} />
        <TextField label="User" literal required className="max-sm:col-span-2" {...bind("username")} />
      </div>
      <TextField
        label="Folder on the host"
        literal
        placeholder="The user’s home folder"
        hint="A full path. The workspaces and the agents’ programs go in .paperclip-desktop there."
        {...bind("folder")}
      />
      <Choices
        label="Sign in with"
        sideBySide
        value={form.signIn}
        onChange={(signIn) => setForm({ ...form, signIn })}
        options={[
          { value: "key", label: "A private key", detail: "Kept in the keychain" },
          { value: "agent", label: "Your ssh-agent", detail: "The keys that it already has" },
        ]}
      />
      {form.signIn === "key" && (
        <>
          <Field label="Private key" hint="Paste the whole file. It isn’t shown again, and no agent gets it.">
            {(control) => (
              <MaskedArea
                {...control}
                ref={key}
                required={!stored?.hasKey}
                placeholder={stored?.hasKey ? "Leave empty to keep the saved key" : undefined}
                onChange={noteEdit}
              />
            )}
          </Field>
          <TextField
            ref={passphrase}
            label="Passphrase"
            type="password"
            autoComplete="off"
            placeholder="Only if the key has one"
            onChange={noteEdit}
          />
          <KeychainTrouble />
        </>
      )}
    </SettingsDialog>
  );
}
