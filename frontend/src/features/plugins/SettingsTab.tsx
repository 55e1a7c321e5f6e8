import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleCheck } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, byId, refusalWith, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useKeychainSuspicion } from "@/features/accounts/keychain";
import { useCompany } from "@/features/company/context";
import { type Secret, secretsQuery } from "@/features/secrets/queries";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { isolated } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";
import { SettingRow } from "@/ui/SettingRow";
import { Loaded } from "@/ui/states";
import { type Config, configQuery, type Plugin } from "./queries";
import { SchemaField } from "./SchemaFields";
import { EditingContext } from "./schemaFrame";
import { hasSettings, type Shape, shapeOf } from "./shape";
import { isWithin, type Path, type Problem, pointerOf, problemsIn, setAt, toConfig, withDefaults } from "./values";

/** Some plugins take settings that their manifest does not describe. */
function undescribed(secrets: Secret[]): Shape {
  const ids = secrets.map((secret) => `\n“${isolated(secret.name)}” is ${secret.id}`).join("");
  const description = `The plugin’s documentation says what goes here. For a token, add a secret to the company and give its id.${ids}`;
  return { kind: "json", confidential: true, description };
}

export function SettingsTab({ plugin }: { plugin: Plugin }) {
  const company = useCompany();
  const config = useQuery(configQuery(plugin.id, company.id));
  const secrets = useQuery(secretsQuery(company.id));
  const schema = plugin.configSchema;
  const [byHand, setByHand] = useState(false);
  return (
    <Loaded query={config} what="its settings">
      {(saved) =>
        hasSettings(schema) || byHand || Object.keys(saved?.configJson ?? {}).length > 0 ? (
          <Section
            title={`Settings for ${isolated(company.name)}`}
            description={saved ? "Each company has its own." : "Save them to use the plugin in this company."}
            action={saved && <RemoveSettings plugin={plugin} label="Remove settings…" />}
          >
            <Loaded query={secrets} what="the company’s secrets">
              {(all) => (
                <SettingsForm
                  plugin={plugin}
                  shape={hasSettings(schema) ? shapeOf(schema) : undescribed(all)}
                  saved={saved}
                  secrets={all}
                />
              )}
            </Loaded>
          </Section>
        ) : (
          <UseHere plugin={plugin} inUse={saved !== null} onWrite={() => setByHand(true)} />
        )
      }
    </Loaded>
  );
}

function UseHere({ plugin, inUse, onWrite }: { plugin: Plugin; inUse: boolean; onWrite: () => void }) {
  const company = useCompany();
  const body = { companyId: company.id, configJson: {} };
  const start = useAction(() => reply(api.POST("/api/plugins/{id}/config", { ...byId(plugin.id), body })), {
    inline: true,
  });
  return (
    <div className="card max-sm:[&>div>div]:flex-wrap">
      <SettingRow
        title={`${inUse ? "In use" : "Not in use"} in ${isolated(company.name)}`}
        detail="It describes no settings. Its jobs reach only the companies that use it."
        error={start.error}
      >
        <Button onClick={onWrite}>Write settings</Button>
        {inUse ? (
          <RemoveSettings plugin={plugin} label="Stop using…" />
        ) : (
          <Button variant="primary" busy={start.busy} onClick={() => start.run()}>
            Use in this company
          </Button>
        )}
      </SettingRow>
    </div>
  );
}

function RemoveSettings({ plugin, label }: { plugin: Plugin; label: string }) {
  const company = useCompany();
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const params = { path: { id: plugin.id }, query: { companyId: company.id } };
  const remove = useAction(() => reply(api.DELETE("/api/plugins/{id}/config", { params })), {
    inline: true,
    onDone: close,
  });
  return (
    <>
      <Button size="small" onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <Confirm title="Remove this company’s settings?" verb="Remove settings" action={remove} onClose={close}>
          The plugin’s jobs stop reaching {isolated(company.name)}. Secrets that the settings name stay among the
          company’s secrets.
        </Confirm>
      )}
    </>
  );
}

interface FormProps {
  plugin: Plugin;
  shape: Shape;
  saved: Config | null;
  secrets: Secret[];
}

/** What the latest Save or Test came to. It is about the form as it was, so an edit clears it. */
interface Outcome {
  error?: Error;
  verdict?: { valid: boolean; message?: string };
}

function SettingsForm({ plugin, shape, saved, secrets }: FormProps) {
  const companyId = useCompany().id;
  const draft = useDraft(`plugin:${plugin.id}:${companyId}`, { form: withDefaults(shape, saved?.configJson) });
  const [problems, setProblems] = useState<Problem[]>([]);
  const [outcome, setOutcome] = useState<Outcome>({});
  const suspectKeychain = useKeychainSuspicion();
  const element = useRef<HTMLFormElement>(null);

  useEffect(() => {
    if (outcome.error) element.current?.querySelector<HTMLElement>("[aria-invalid]")?.focus();
  }, [outcome]);

  function reset() {
    setProblems([]);
    setOutcome({});
  }

  function set(path: Path, value: unknown) {
    draft.change({ form: setAt(draft.value.form, path, value) });
    setProblems(problems.filter(({ field }) => !isWithin(field, pointerOf(path))));
    setOutcome({});
  }

  function refuse(found: Problem[], error?: Error) {
    setProblems(found);
    setOutcome({
      error: found.length > 0 ? new Error("Some settings need another look. They are marked above.") : error,
    });
  }

  /** The settings are no input of an action, since they may hold a pasted secret. */
  async function send(to: (body: { companyId: string; configJson: Record<string, unknown> }) => Promise<void>) {
    reset();
    const { config, problems: unreadable } = toConfig(shape, draft.value.form);
    if (unreadable.length > 0) {
      refuse(unreadable);
      return false;
    }
    try {
      await to({ companyId, configJson: config }).catch(suspectKeychain);
      return true;
    } catch (error) {
      refuse(
        problemsIn(refusalWith("invalid_config", error)?.details),
        error instanceof Error ? error : new Error(String(error)),
      );
      return false;
    }
  }

  const save = useAction(
    () => send(async (body) => void (await reply(api.POST("/api/plugins/{id}/config", { ...byId(plugin.id), body })))),
    { onDone: (worked) => worked && draft.clear() },
  );
  const test = useAction(() =>
    send(async (body) =>
      setOutcome({ verdict: await reply(api.POST("/api/plugins/{id}/config/test", { ...byId(plugin.id), body })) }),
    ),
  );

  return (
    <Form ref={element} onSubmit={save.run} busy={save.busy} className="space-y-5 pt-1">
      <EditingContext value={{ set, problems, secrets }}>
        <SchemaField shape={shape} value={draft.value.form} path={[]} label="Settings" required={false} />
      </EditingContext>
      {shape.confidential && <KeychainTrouble />}
      {outcome.verdict && <Verdict {...outcome.verdict} />}
      <FormError error={outcome.error ?? null} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p role="status" className="flex-1 whitespace-nowrap text-muted">
          {draft.edited ? "Not saved yet" : saved && "Saved"}
        </p>
        {draft.edited && (
          <Button
            onClick={() => {
              draft.clear();
              reset();
            }}
          >
            Discard
          </Button>
        )}
        {plugin.supportsConfigTest && (
          <Button busy={test.busy} onClick={() => element.current?.reportValidity() && test.run()}>
            Test
          </Button>
        )}
        <Button type="submit" variant="primary" disabled={!draft.edited && saved?.refusal === null} busy={save.busy}>
          Save
        </Button>
      </div>
    </Form>
  );
}

function Verdict({ valid, message }: NonNullable<Outcome["verdict"]>) {
  return (
    <Notice
      tone={valid ? "calm" : "bad"}
      icon={valid ? CircleCheck : CircleAlert}
      title={valid ? "The plugin accepts these settings" : "The settings didn’t pass the plugin’s test"}
    >
      {message && <p className="wrap-anywhere whitespace-pre-wrap">{message}</p>}
    </Notice>
  );
}
