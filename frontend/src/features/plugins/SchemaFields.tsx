import { clsx } from "clsx";
import { Plus, X } from "lucide-react";
import { createContext, type ReactNode, use, useId } from "react";
import type { Secret } from "@/features/secrets/queries";
import { MaskedArea } from "@/features/secrets/SecretDialog";
import { Button, IconButton } from "@/ui/Button";
import { Select, TextArea } from "@/ui/fields";
import { capitalised } from "@/ui/format";
import { isEnter } from "@/ui/keyboard";
import { memberOf, type Shape } from "./shape";
import { fits, isWithin, type Path, type Problem, pointerOf, same, secretIdOf, Typed, withDefaults } from "./values";

interface Editing {
  set: (path: Path, value: unknown) => void;
  problems: Problem[];
  secrets: Secret[];
}

export const EditingContext = createContext<Editing>({ set: () => {}, problems: [], secrets: [] });

interface Props<Kind extends Shape["kind"] = Shape["kind"]> {
  shape: Shape & { kind: Kind };
  value: unknown;
  path: Path;
  label: string;
  required: boolean;
}

const isItem = (path: Path) => typeof path.at(-1) === "number";
const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The control for one part of a plugin's settings, with those for the parts within it. */
export function SchemaField(props: Props) {
  const { shape, value } = props;
  if (!fits(shape, value)) return <JsonField {...props} />;
  switch (shape.kind) {
    case "text":
      return <TextInput {...props} />;
    case "number":
      return <NumberInput {...props} shape={shape} />;
    case "boolean":
      return <Tick {...props} />;
    case "secret":
      return <SecretInput {...props} shape={shape} />;
    case "choice":
      return <Choice {...props} shape={{ ...shape, kind: "choice" }} />;
    case "choices":
      return <ChoiceSet {...props} shape={{ ...shape, kind: "choices" }} />;
    case "list":
      return <ListInput {...props} shape={shape} />;
    case "group":
      return <Group {...props} shape={shape} />;
    default:
      return <JsonField {...props} />;
  }
}

/** A field's description and problems. It leaves those at or within `others` to the controls there. */
function useNotes({ shape, path, required }: Props, hint = shape.description, others: Path[] = []) {
  const id = useId();
  const pointer = pointerOf(path);
  const said = use(EditingContext)
    .problems.filter(({ field }) => isWithin(field, pointer) && !others.some((at) => isWithin(field, pointerOf(at))))
    .map(({ field, message }) =>
      field === pointer ? capitalised(message) : `${field.slice(pointer.length + 1)} ${message}`,
    );
  const notes = (said.length > 0 || hint) && (
    <div id={`${id}-notes`} className="space-y-0.5 text-xs wrap-anywhere">
      {said.length > 0 && <p className="font-medium text-bad">{[...new Set(said)].join("; ")}.</p>}
      {hint && <p className="text-muted">{hint}</p>}
    </div>
  );
  const control = {
    id,
    "aria-describedby": notes ? `${id}-notes` : undefined,
    "aria-invalid": said.length > 0 || undefined,
    "aria-required": required || undefined,
    // The server judges the rest, but a list has no way to hold an empty place.
    required: isItem(path),
  };
  return { control, notes };
}

type Notes = ReturnType<typeof useNotes>;

function Labelled({ field, about, children }: { field: Props; about: Notes; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1.5 [&_[aria-invalid]]:border-bad">
      <div className={clsx("flex items-baseline justify-between gap-3", isItem(field.path) && "sr-only")}>
        <label htmlFor={about.control.id} className="min-w-0 font-medium wrap-anywhere">
          {field.label}
        </label>
        {field.required && (
          <span aria-hidden className="shrink-0 text-xs text-muted">
            Required
          </span>
        )}
      </div>
      {children}
      {about.notes}
    </div>
  );
}

function Fieldset({ field, about, children }: { field: Props; about: Notes; children: ReactNode }) {
  return (
    <fieldset aria-describedby={about.control["aria-describedby"]} className="min-w-0 space-y-2">
      <legend className={isItem(field.path) ? "sr-only" : "mb-1 font-medium wrap-anywhere"}>{field.label}</legend>
      {about.notes}
      {children}
    </fieldset>
  );
}

const EXACT = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" };

function TextInput(field: Props) {
  const { set } = use(EditingContext);
  const about = useNotes(field);
  const { value, path, shape } = field;
  const text = typeof value === "string" ? value : "";
  const input = {
    ...about.control,
    ...EXACT,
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

function NumberInput(field: Props<"number">) {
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

const BOX = "mt-0.5 size-4 shrink-0 accent-accent";

function Tick(field: Props) {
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

function Choice(field: Props<"choice">) {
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

function ChoiceSet(field: Props<"choices">) {
  const { set } = use(EditingContext);
  const chosen = itemsOf(field.value);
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

function SecretInput(field: Props<"secret">) {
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

function JsonField(field: Props) {
  const { set } = use(EditingContext);
  const { value, path, shape } = field;
  const about = useNotes(field, [shape.description, "Written as JSON."].filter(Boolean).join(" "));
  return (
    <Labelled field={field} about={about}>
      <TextArea
        {...about.control}
        {...EXACT}
        dir="ltr"
        value={value instanceof Typed ? value.text : (JSON.stringify(value, null, 2) ?? "")}
        onChange={({ target }) => set(path, new Typed("json", target.value, value, shape.confidential))}
        className="control max-h-80 min-h-20 py-2 font-mono text-xs"
      />
    </Labelled>
  );
}

function ListInput(field: Props<"list">) {
  const { set } = use(EditingContext);
  const { path, shape, label } = field;
  const items = itemsOf(field.value).map((value, index) => ({ value, index, path: [...path, index] }));
  const about = useNotes(
    field,
    shape.description,
    items.map((item) => item.path),
  );
  return (
    <Fieldset field={field} about={about}>
      {items.map((item) => (
        <div key={item.index} className="flex items-start gap-1.5">
          <div className="min-w-0 flex-1">
            <SchemaField
              shape={shape.item}
              value={item.value}
              path={item.path}
              label={`${label} ${item.index + 1}`}
              required
            />
          </div>
          <IconButton
            icon={X}
            label={`Remove ${label} ${item.index + 1}`}
            onClick={() => set(path, itemsOf(field.value).toSpliced(item.index, 1))}
            className="mt-1"
          />
        </div>
      ))}
      <Button
        size="small"
        icon={Plus}
        aria-label={`Add to ${label}`}
        onClick={() => set(path, [...itemsOf(field.value), withDefaults(shape.item, undefined)])}
      >
        Add
      </Button>
    </Fieldset>
  );
}

function Group(field: Props<"group">) {
  const { path, shape, value } = field;
  const isWhole = path.length === 0;
  const about = useNotes(
    field,
    shape.description,
    shape.members.map(({ name }) => [...path, name]),
  );
  const members = shape.members.map(({ name, ...member }) => (
    <SchemaField key={name} {...member} value={memberOf(value, name)} path={[...path, name]} />
  ));
  return isWhole ? (
    <div className="space-y-5">
      {about.notes}
      {members}
    </div>
  ) : (
    <Fieldset field={field} about={about}>
      <div className="space-y-4 rounded-lg border p-3 sm:p-4">{members}</div>
    </Fieldset>
  );
}
