import { use } from "react";
import { MaskedArea } from "@/features/secrets/valueFields";
import { Select, TextArea, VERBATIM } from "@/ui/fields";
import { isEnter } from "@/ui/keyboard";
import { EditingContext, Fieldset, Labelled, type Props, useNotes } from "./schemaFrame";
import { listOf } from "./shape";
import { same, secretIdOf, Typed } from "./values";

export function TextInput(field: Props) {
  const { set } = use(EditingContext);
  const about = useNotes(field);
  const { value, path, shape } = field;
  const text = typeof value === "string" ? value : "";
  const input = {
    ...about.control,
    ...VERBATIM,
    value: text,
    placeholder: typeof shape.fallback === "string" ? shape.fallback : undefined,
    onChange: ({ target }: { target: { value: string } }) => set(path, target.value || undefined),
  };
  // A text area, since an input would drop the line breaks of a template or a certificate.
  return (
    <Labelled field={field} about={about}>
      <TextArea
        {...input}
        onKeyDown={(event) => {
          if (!isEnter(event) || event.shiftKey || text.includes("\n")) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
        className="control max-h-60 min-h-9 py-1.75"
      />
    </Labelled>
  );
}

export function NumberInput(field: Props<"number">) {
  const { set } = use(EditingContext);
  const about = useNotes(field);
  const { value, path, shape } = field;
  return (
    <Labelled field={field} about={about}>
      <input
        {...about.control}
        type="number"
        step={shape.whole ? 1 : "any"}
        value={typeof value === "number" ? value : ""}
        placeholder={typeof shape.fallback === "number" ? String(shape.fallback) : undefined}
        onChange={({ target }) => set(path, target.value === "" ? undefined : target.valueAsNumber)}
        className="control h-9 max-w-40 tabular-nums"
      />
    </Labelled>
  );
}

const BOX = "mt-0.5 size-4 shrink-0";

export function Tick(field: Props) {
  const { set } = use(EditingContext);
  const { control, notes } = useNotes({ ...field, required: false });
  return (
    <div className="flex gap-2.5">
      <input
        {...control}
        required={false}
        type="checkbox"
        checked={(field.value ?? field.shape.fallback) === true}
        onChange={({ target }) => set(field.path, target.checked)}
        className={BOX}
      />
      <div className="min-w-0 space-y-0.5">
        <label htmlFor={control.id} className="block font-medium wrap-anywhere">
          {field.label}
        </label>
        {notes}
      </div>
    </div>
  );
}

export function Choice(field: Props<"choice">) {
  const { set } = use(EditingContext);
  const about = useNotes(field);
  const { options } = field.shape;
  const chosen = options.findIndex((option) => same(option.value, field.value));
  return (
    <Labelled field={field} about={about}>
      <Select
        {...about.control}
        value={chosen < 0 ? "" : chosen}
        onChange={({ target }) => set(field.path, target.value ? options[Number(target.value)]?.value : undefined)}
      >
        {(chosen < 0 || !field.required) && <option value="">{field.required ? "Choose…" : "Not set"}</option>}
        {options.map(({ value, label }, index) => (
          <option key={JSON.stringify(value)} value={index}>
            {label}
          </option>
        ))}
      </Select>
    </Labelled>
  );
}

export function ChoiceSet(field: Props<"choices">) {
  const { set } = use(EditingContext);
  const chosen = listOf(field.value);
  return (
    <Fieldset field={field} about={useNotes(field)}>
      <div className="grid gap-x-4 gap-y-1.5 sm:grid-cols-2">
        {field.shape.options.map(({ value, label }) => (
          <label key={JSON.stringify(value)} className="flex min-w-0 gap-2.5 wrap-anywhere">
            <input
              type="checkbox"
              checked={chosen.some((one) => same(one, value))}
              onChange={({ target }) =>
                set(field.path, target.checked ? [...chosen, value] : chosen.filter((one) => !same(one, value)))
              }
              className={BOX}
            />
            {label}
          </label>
        ))}
      </div>
    </Fieldset>
  );
}

const PASTE = "paste";
const NONE = "none";

export function SecretInput(field: Props<"secret">) {
  const { set, secrets } = use(EditingContext);
  const { value, path, shape, label } = field;
  const typed = value instanceof Typed ? value : undefined;
  const held = secretIdOf(typed ? typed.previous : value);
  const pasting = typed !== undefined || held === undefined;
  const secret = secrets.find(({ id }) => id === held);
  const standing = pasting
    ? "It goes into the keychain, and isn’t shown again."
    : secret?.hasValue === false && "This secret has no value on this computer yet.";
  const about = useNotes(field, [shape.description, standing].filter(Boolean).join(" "));

  function choose(source: string) {
    if (source === PASTE) set(path, new Typed("secret", "", value));
    else if (source === NONE) set(path, undefined);
    else set(path, shape.wantsText ? source : { type: "secret_ref", secretId: source });
  }

  return (
    <Labelled field={field} about={about}>
      {(held !== undefined || secrets.length > 0) && (
        <Select
          {...(pasting ? { "aria-label": `Source of ${label}` } : about.control)}
          value={pasting ? PASTE : (secret?.id ?? "")}
          onChange={({ target }) => choose(target.value)}
        >
          {!pasting && !secret && <option value="">A secret that has been deleted</option>}
          <option value={PASTE}>Paste a new value</option>
          {held !== undefined && !field.required && <option value={NONE}>None</option>}
          {secrets.length > 0 && (
            <optgroup label="This company’s secrets">
              {secrets.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </optgroup>
          )}
        </Select>
      )}
      {pasting && (
        <MaskedArea
          {...about.control}
          value={typed?.text ?? ""}
          onChange={({ target }) => set(path, new Typed("secret", target.value, value))}
        />
      )}
    </Labelled>
  );
}

export function JsonField(field: Props) {
  const { set } = use(EditingContext);
  const { value, path, shape } = field;
  const about = useNotes(field, ["Written as JSON.", shape.description].filter(Boolean).join(" "));
  return (
    <Labelled field={field} about={about}>
      <TextArea
        {...about.control}
        {...VERBATIM}
        dir="ltr"
        value={value instanceof Typed ? value.text : (JSON.stringify(value, null, 2) ?? "")}
        onChange={({ target }) => set(path, new Typed("json", target.value, value, shape.confidential))}
        className="control max-h-80 min-h-20 py-2 font-mono text-xs"
      />
    </Labelled>
  );
}
