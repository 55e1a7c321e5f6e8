import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { ApiError, api, reply, textOf } from "@/api/client";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { FolderField } from "@/features/desktop/FolderField";
import { Button, buttonLook } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Choices, TextField } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { Capabilities } from "./Capabilities";
import { InstallError, Introduction, NoSandbox } from "./Consent";
import type { Origin, Preview } from "./queries";

/** A plugin that has been read, and where from. */
export interface Candidate {
  origin: Origin;
  preview: Preview;
}

export async function inspect(origin: Origin): Promise<Candidate> {
  return { origin, preview: await reply(api.POST("/api/plugins/inspect", { body: origin })) };
}

/** Asks where a plugin is, unless `given` one, and then for consent. */
export function InstallDialog({ given, onClose }: { given?: Candidate; onClose: () => void }) {
  const [candidate, setCandidate] = useState(given);
  const [place, setPlace] = useState<Place>({ source: "npm", name: "", folder: "" });
  return candidate ? (
    <Review {...candidate} onBack={given ? undefined : () => setCandidate(undefined)} onClose={onClose} />
  ) : (
    <Dialog title="Install a plugin" frame="medium" onClose={onClose}>
      <PlaceForm place={place} onChange={setPlace} onFound={setCandidate} onClose={onClose} />
    </Dialog>
  );
}

interface Place {
  source: "npm" | "folder";
  name: string;
  folder: string;
}

interface PlaceProps {
  place: Place;
  onChange: (place: Place) => void;
  onFound: (candidate: Candidate) => void;
  onClose: () => void;
}

function PlaceForm({ place, onChange, onFound, onClose }: PlaceProps) {
  const isLocalPath = place.source === "folder";
  const find = useAction(
    () => inspect({ packageName: (isLocalPath ? place.folder : place.name).trim(), isLocalPath }),
    { inline: true, onDone: onFound },
  );
  return (
    <Form onSubmit={find.run} busy={find.busy} className="space-y-4">
      <Choices
        label="Where is it?"
        sideBySide
        value={place.source}
        onChange={(source) => onChange({ ...place, source })}
        options={[
          { value: "npm", label: "On npm", detail: "A published Paperclip plugin." },
          { value: "folder", label: "In a folder", detail: "It runs from where it is." },
        ]}
      />
      {isLocalPath ? (
        <FolderField
          label="Folder"
          required
          placeholder="~/code/my-plugin"
          hint="You see what it asks for before anything is installed."
          value={place.folder}
          onChange={(folder) => onChange({ ...place, folder })}
        />
      ) : (
        <TextField
          label="Package name"
          literal
          required
          placeholder="paperclip-plugin-example"
          hint="Add @ and a version for one that isn’t the latest. You see what it asks for before it is installed."
          value={place.name}
          onChange={(event) => onChange({ ...place, name: event.target.value })}
        />
      )}
      <InstallError error={find.error} />
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" busy={find.busy}>
          Continue
        </Button>
      </div>
    </Form>
  );
}

function Review({ origin, preview, onBack, onClose }: Candidate & { onBack?: () => void; onClose: () => void }) {
  const params = usePrefix();
  const navigate = useNavigate();
  const body = {
    ...(origin.isLocalPath
      ? origin
      : { packageName: preview.packageName, version: preview.packageVersion ?? undefined }),
    acceptCapabilities: preview.capabilities.map(({ name }) => name),
  };
  const install = useAction(() => reply(api.POST("/api/plugins/install", { body })), {
    inline: true,
    onDone: ({ id }) => navigate({ to: "/$prefix/plugins/$id", params: { ...params, id } }),
  });
  const name = isolated(preview.displayName);
  const stalledId = install.error instanceof ApiError ? textOf(install.error.details, "pluginId") : undefined;
  if (stalledId) {
    return (
      <Installed id={stalledId} title={`${name} is installed, but didn’t start`} onClose={onClose}>
        <InstallError error={install.error} />
        <p className="text-soft">Its page has its log and its settings, and can start it again.</p>
      </Installed>
    );
  }
  if (preview.installedId) {
    return (
      <Installed id={preview.installedId} title={`${name} is already installed`} onClose={onClose}>
        <p className="text-soft">Upgrade it on its page. To install it from another place, remove it first.</p>
      </Installed>
    );
  }
  return (
    <Dialog title={`Install ${name}?`} frame="medium" onClose={onClose}>
      <div className="space-y-4">
        <Introduction preview={preview} source={origin.isLocalPath ? origin.packageName : preview.packageName} />
        <Capabilities title="It will be able to" capabilities={preview.capabilities} />
        <NoSandbox />
        <InstallError error={install.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onBack ?? onClose}>{onBack ? "Back" : "Cancel"}</Button>
          <Button variant="primary" busy={install.busy} onClick={() => install.run()}>
            Agree and install
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function Installed({
  id,
  title,
  onClose,
  children,
}: {
  id: string;
  title: string;
  onClose: () => void;
  children: ReactNode;
}) {
  return (
    <Dialog title={title} frame="medium" onClose={onClose}>
      <div className="space-y-4">
        {children}
        <div className="flex justify-end">
          <Link
            to="/$prefix/plugins/$id"
            params={{ ...usePrefix(), id }}
            className={buttonLook({ variant: "primary" })}
          >
            Open its page
          </Link>
        </div>
      </div>
    </Dialog>
  );
}
