import { Plus, X } from "lucide-react";
import { use } from "react";
import { Button, IconButton } from "@/ui/Button";
import { EditingContext, Fieldset, type Props, useNotes } from "./schemaFrame";
import { Choice, ChoiceSet, JsonField, NumberInput, SecretInput, TextInput, Tick } from "./schemaInputs";
import { listOf, memberOf } from "./shape";
import { fits, withDefaults } from "./values";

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

function ListInput(field: Props<"list">) {
  const { set } = use(EditingContext);
  const { path, shape, label } = field;
  const items = listOf(field.value).map((value, index) => ({ value, index, path: [...path, index] }));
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
            onClick={() => set(path, listOf(field.value).toSpliced(item.index, 1))}
            className="mt-1"
          />
        </div>
      ))}
      <Button
        size="small"
        icon={Plus}
        aria-label={`Add to ${label}`}
        onClick={() => set(path, [...listOf(field.value), withDefaults(shape.item, undefined)])}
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
