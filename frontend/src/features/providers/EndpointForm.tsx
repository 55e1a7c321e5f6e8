import { TriangleAlert } from "lucide-react";
import { useRef, useState } from "react";
import { api, byId, refusalWith, reply } from "@/api/client";
import type { ModelProvider } from "@/api/types";
import { useAction } from "@/api/useAction";
import { KeychainTrouble } from "@/features/accounts/KeychainTrouble";
import { useKeychainSuspicion, useSafekeeping } from "@/features/accounts/keychain";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { Field, TextArea, TextField, VERBATIM } from "@/ui/fields";
import { Notice } from "@/ui/Notice";
import { isExposed, onSameServer } from "./address";

const QUICK_FILLS = [
  { name: "Ollama", address: "http://localhost:11434/v1" },
  { name: "llama.cpp", address: "http://localhost:8080/v1" },
];

interface Props {
  /** The endpoint to change, instead of adding one. */
  endpoint?: ModelProvider;
  /** The id for a new endpoint, when an agent's model already names it. */
  id?: string;
  /** Whether to start in the field for the key. */
  atKey?: boolean;
  onDone?: (endpoint: ModelProvider) => void;
  onCancel?: () => void;
}

/** Adds or changes an OpenAI-compatible endpoint. It needs no company, and its key is in no state, draft or cache. */
export function EndpointForm({ endpoint, id, atKey, onDone, onCancel }: Props) {
  const namedBefore = endpoint?.listsModels === false ? endpoint.modelIds.join("\n") : undefined;
  const [name, setName] = useState(endpoint?.name ?? id ?? "");
  const [address, setAddress] = useState(endpoint?.baseUrl ?? "");
  const [named, setNamed] = useState(namedBefore);
  const [freeChoice, setFreeChoice] = useState(endpoint?.free);
  const [keyTyped, setKeyTyped] = useState(false);
  const [keyDropped, setKeyDropped] = useState(false);
  const keyField = useRef<HTMLInputElement>(null);
  const suspectKeychain = useKeychainSuspicion();
  const safekeeping = useSafekeeping();

  const hadKey = endpoint?.keyless === false;
  const keepsKey = hadKey && !keyDropped;
  const moved = !!endpoint && !onSameServer(address, endpoint.baseUrl ?? "");
  const hasKey = keyTyped || keepsKey;
  const free = freeChoice ?? !hasKey;

  function send() {
    const apiKey = keyField.current?.value.trim() || (keyDropped ? "" : undefined);
    const models = named
      ?.split(/[\n,]/)
      .map((model) => model.trim())
      .filter(Boolean);
    const body = { name: name.trim(), baseUrl: address.trim(), apiKey, free, models };
    if (!endpoint) return reply(api.POST("/api/model-providers", { body: { ...body, id } }));
    // What has not changed is left out, so that an endpoint can be renamed while its server is off.
    const change = {
      ...body,
      baseUrl: body.baseUrl === endpoint.baseUrl ? undefined : body.baseUrl,
      models: named === namedBefore ? undefined : models,
    };
    return reply(api.PATCH("/api/model-providers/{id}", { ...byId(endpoint.id), body: change }));
  }
  const save = useAction(
    () =>
      send().catch((error: unknown) => {
        if (refusalWith("no_model_list", error)) setNamed(named ?? "");
        return suspectKeychain(error);
      }),
    { inline: true, onDone },
  );

  return (
    <Form onSubmit={save.run} busy={save.busy} className="space-y-4">
      {!endpoint && (
        <div className="flex flex-wrap items-center gap-2">
          <span className="text-muted">Fill in for</span>
          {QUICK_FILLS.map((fill) => (
            <Button
              key={fill.name}
              size="small"
              onClick={() => {
                setName(fill.name);
                setAddress(fill.address);
              }}
            >
              {fill.name}
            </Button>
          ))}
        </div>
      )}
      <div className="grid gap-4 sm:grid-cols-[1fr_2fr]">
        <TextField
          label="Name"
          required
          autoFocus={!atKey}
          maxLength={200}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <TextField
          label="Address"
          required
          literal
          inputMode="url"
          placeholder="https://example.com/v1"
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
      </div>
      <TextField
        ref={keyField}
        type="password"
        label={keepsKey ? "New API key" : "API key (optional)"}
        literal
        autoComplete="off"
        autoFocus={atKey}
        required={keepsKey && moved}
        onChange={(event) => setKeyTyped(event.target.value.trim() !== "")}
        hint={
          keepsKey ? (
            <>
              {moved
                ? "The stored key is not sent to another server."
                : `Leave it empty to keep the key${endpoint.keyHint ? ` ending in ${endpoint.keyHint}` : ""}.`}{" "}
              <button
                type="button"
                className="link"
                onClick={() => {
                  setKeyDropped(true);
                  keyField.current?.focus();
                }}
              >
                Use no key
              </button>
            </>
          ) : (
            `${safekeeping ? `${safekeeping}, and never` : "Never"} handed to an agent.`
          )
        }
      />
      {hasKey && <KeychainTrouble />}
      {hasKey && isExposed(address) && (
        <Notice tone="warn" icon={TriangleAlert} title="The key would travel unencrypted">
          <p>This is a plain http address on another computer, so others on the network could read the key.</p>
        </Notice>
      )}
      <label className="flex gap-2.5">
        <input
          type="checkbox"
          checked={free}
          onChange={(event) => setFreeChoice(event.target.checked)}
          className="mt-0.5 size-4 shrink-0"
        />
        <span>
          <span className="block font-medium">Free to use</span>
          <span className="block text-xs text-muted">Its tokens are counted, and cost nothing against budgets.</span>
        </span>
      </label>
      <FormError error={save.error} />
      {named !== undefined && (
        <Field label="Models" hint="One id on each line. With none, the server is asked for its list.">
          {(control) => (
            <TextArea
              {...control}
              rows={3}
              dir="ltr"
              {...VERBATIM}
              autoFocus={namedBefore === undefined}
              value={named}
              onChange={(event) => setNamed(event.target.value)}
              className="control max-h-60 py-2 font-mono"
            />
          )}
        </Field>
      )}
      <div className="flex justify-end gap-2">
        {onCancel && (
          <Button variant="ghost" onClick={onCancel}>
            Cancel
          </Button>
        )}
        <Button type="submit" variant="primary" busy={save.busy}>
          {endpoint ? "Save" : "Add endpoint"}
        </Button>
      </div>
    </Form>
  );
}
