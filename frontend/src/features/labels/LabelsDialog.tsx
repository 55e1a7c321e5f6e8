import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { type Label, labelsQuery } from "@/api/tasks";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { Button, IconButton } from "@/ui/Button";
import { Confirm, Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { Picker } from "@/ui/Picker";
import { Loaded, Nothing } from "@/ui/states";
import { COLOURS } from "./colours";
import { LONGEST_NAME, useNewLabel } from "./useNewLabel";

export function LabelsDialog({ onClose }: { onClose: () => void }) {
  const labels = useQuery(labelsQuery(useCompany().id));
  const [name, setName] = useState("");
  const create = useNewLabel(labels.data ?? [], { inline: true, onDone: () => setName("") });
  const ready = name.trim() !== "";
  return (
    <Dialog title="Labels" onClose={onClose}>
      <div className="space-y-3">
        <Form onSubmit={() => ready && create.run(name)} busy={create.busy} className="flex gap-2">
          <input
            dir="auto"
            aria-label="New label"
            placeholder="New label"
            maxLength={LONGEST_NAME}
            value={name}
            onChange={(event) => setName(event.target.value)}
            className="control h-8"
          />
          <Button type="submit" variant="primary" disabled={!ready} busy={create.busy}>
            Add
          </Button>
        </Form>
        <FormError error={create.error} />
        <Loaded query={labels} what="the labels">
          {(all) =>
            all.length === 0 ? (
              <Nothing>No labels yet. They sort tasks in a way of your own, such as Bug or Idea.</Nothing>
            ) : (
              <ul aria-label="Labels">
                {all.map((label) => (
                  <LabelRow key={label.id} label={label} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </div>
    </Dialog>
  );
}

function Swatch({ color }: { color: string }) {
  return <span style={{ backgroundColor: color }} className="size-3 rounded-full inset-ring inset-ring-line-strong" />;
}

function LabelRow({ label: { id, name, color } }: { label: Label }) {
  const [typed, setTyped] = useState<string>();
  const [confirming, setConfirming] = useState(false);
  const change = useAction(
    (body: Partial<Pick<Label, "name" | "color">>) => reply(api.PATCH("/api/labels/{id}", { ...byId(id), body })),
    { inline: true, onDone: () => setTyped(undefined) },
  );
  const remove = useAction(() => reply(api.DELETE("/api/labels/{id}", byId(id))), { inline: true });
  const rename = () => (typed?.trim() ? change.run({ name: typed }) : setTyped(undefined));
  const colours = Object.entries(COLOURS).map(([label, value]) => ({
    key: value,
    label,
    icon: <Swatch color={value} />,
    selected: value === color,
    onSelect: () => change.run({ color: value }),
  }));
  return (
    <li>
      <div className="flex h-9 items-center gap-1">
        <Picker look="icon" label={`Colour of ${name}`} placeholder="Change colour..." options={colours}>
          <Swatch color={color} />
        </Picker>
        <Form onSubmit={rename} busy={change.busy} className="min-w-0 flex-1">
          <input
            dir="auto"
            aria-label={`Name of ${name}`}
            maxLength={LONGEST_NAME}
            value={typed ?? name}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={rename}
            className="h-7 w-full truncate rounded-md px-2 text-left -outline-offset-1 hover:bg-hover"
          />
        </Form>
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setConfirming(true)} />
      </div>
      <FormError error={change.error} />
      {confirming && (
        <Confirm title="Delete this label?" verb="Delete label" action={remove} onClose={() => setConfirming(false)}>
          <bdi>{name}</bdi> will be taken off every task that has it. The tasks stay.
        </Confirm>
      )}
    </li>
  );
}
