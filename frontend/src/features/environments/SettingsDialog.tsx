import { type ReactNode, useEffect, useRef, useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import type { Environment, Probe } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useKeychainSuspicion } from "@/features/accounts/keychain";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { inEnvironment } from "./queries";
import { hostKeyIn, Verdict } from "./Verdict";

type Config = Environment["config"];

/** What the dialog of every kind is given. */
export interface Opening {
  /** Left out for one that is being added. */
  stored?: Environment;
  /** A name to start from. */
  name: string;
  onClose: () => void;
}

interface Props extends Opening {
  /** Completes "Add …". */
  what: string;
  driver: Environment["driver"];
  /** Called as a request leaves, so that a secret in the config is in no cache. Left out if only the name can change. */
  readConfig?: () => Config;
  /** Changes whenever the config does, which puts a test's verdict out of date. */
  revision?: unknown;
  /** Whether the host is new, so that its key is asked about before the settings are saved. */
  newHost?: boolean;
  onRefused?: (error: unknown) => void;
  children?: ReactNode;
}

/** Names, tests and saves an environment whose own fields are its children. */
export function SettingsDialog(props: Props) {
  const { stored, what, driver, readConfig, revision, newHost, onRefused, onClose, children } = props;
  const companyId = useCompany().id;
  const suspectKeychain = useKeychainSuspicion();
  const form = useRef<HTMLFormElement>(null);
  const trusted = useRef<{ knownHosts: string }>(undefined);
  const [name, setName] = useState(props.name);
  const [outcome, setOutcome] = useState<{ revision: unknown; probe?: Probe; error?: Error }>();
  const { probe, error } = (outcome?.revision === revision && outcome) || {};
  const configNow = () => readConfig && { ...readConfig(), ...trusted.current };

  useEffect(() => {
    if (outcome) form.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [outcome]);

  async function attempt<T>(request: () => Promise<T>): Promise<T | undefined> {
    setOutcome(undefined);
    try {
      return await request().catch(suspectKeychain);
    } catch (failure) {
      onRefused?.(failure);
      setOutcome({ revision, error: failure instanceof Error ? failure : new Error(String(failure)) });
      return undefined;
    }
  }

  async function tryOut() {
    const body = { driver, config: configNow(), environmentId: stored?.id };
    const found = await reply(
      api.POST("/api/companies/{companyId}/environments/probe-config", { ...inCompany(companyId), body }),
    );
    setOutcome({ revision, probe: found });
    return found;
  }

  async function store() {
    // A host that is merely out of reach is saved all the same.
    if (newHost && !probe?.ok && hostKeyIn(await tryOut())) return undefined;
    const body = { name: name.trim(), config: configNow() };
    return stored
      ? reply(api.PATCH("/api/environments/{id}", { ...inEnvironment(stored.id, companyId), body }))
      : reply(
          api.POST("/api/companies/{companyId}/environments", { ...inCompany(companyId), body: { ...body, driver } }),
        );
  }

  const test = useAction(() => attempt(tryOut));
  const save = useAction(() => attempt(store), { onDone: (saved) => saved && onClose() });

  return (
    <Dialog title={stored ? `Edit ${isolated(stored.name)}` : `Add ${what}`} frame="medium" onClose={onClose}>
      <Form ref={form} onSubmit={save.run} busy={save.busy} className="space-y-4">
        <TextField
          label="Name"
          required
          maxLength={200}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        {children}
        {probe && (
          <Verdict
            probe={probe}
            onDismiss={() => setOutcome(undefined)}
            onTrust={(knownHosts) => {
              trusted.current = { knownHosts };
              test.run();
            }}
          />
        )}
        <FormError error={error ?? null} />
        <div className="flex scroll-mb-10 justify-end gap-2">
          {readConfig && (
            <Button busy={test.busy} onClick={() => form.current?.reportValidity() && test.run()} className="mr-auto">
              Test
            </Button>
          )}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.busy}>
            {stored ? "Save" : "Add"}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
