import { useNavigate } from "@tanstack/react-router";
import { Archive, Ellipsis, Pause, Play, Trash2, Zap } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { FormDialog } from "@/ui/FormDialog";
import { Field, SelectField, TextArea, TextField } from "@/ui/fields";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { useToast } from "@/ui/Toasts";
import type { Blank, Firing, Routine } from "./queries";
import { defaultsOf } from "./routineForm";

export function RoutineActions({ routine }: { routine: Routine }) {
  const [dialog, setDialog] = useState<"run" | "delete">();
  const close = () => setDialog(undefined);
  const params = usePrefix();
  const navigate = useNavigate();
  const run = useRun(routine);
  const setStatus = useAction((status: Routine["status"]) =>
    reply(api.PATCH("/api/routines/{id}", { ...byId(routine.id), body: { status } })),
  );
  const remove = useAction(
    async () => {
      await reply(api.DELETE("/api/routines/{id}", byId(routine.id)));
      await navigate({ to: "/$prefix/routines", params });
    },
    { inline: true },
  );
  const active = routine.status === "active";
  return (
    <>
      {routine.status === "archived" ? (
        <Button size="small" busy={setStatus.busy} onClick={() => setStatus.run("paused")}>
          Restore
        </Button>
      ) : (
        <>
          <Button
            size="small"
            icon={active ? Pause : Play}
            busy={setStatus.busy}
            onClick={() => setStatus.run(active ? "paused" : "active")}
          >
            <span className="max-sm:sr-only">{active ? "Pause" : "Turn on"}</span>
          </Button>
          <Button
            size="small"
            icon={Zap}
            busy={run.busy}
            onClick={() => (routine.variables.length > 0 ? setDialog("run") : run.run({}))}
          >
            <span className="max-sm:sr-only">Run now</span>
          </Button>
        </>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label="More about this routine" />}>
        {routine.status !== "archived" && (
          <>
            <MenuItem onSelect={() => setStatus.run("archived")}>
              <Archive /> Archive
            </MenuItem>
            <MenuSeparator />
          </>
        )}
        <MenuItem danger onSelect={() => setDialog("delete")}>
          <Trash2 /> Delete…
        </MenuItem>
      </Menu>
      {dialog === "run" && <RunDialog routine={routine} onClose={close} />}
      {dialog === "delete" && (
        <Confirm title="Delete this routine?" verb="Delete routine" action={remove} onClose={close}>
          Its schedules, webhooks and history go with it. The tasks that it made stay.
        </Confirm>
      )}
    </>
  );
}

function outcomeOf({ status, linkedIssue }: Firing): string {
  if (status === "issue_created") return `Started ${linkedIssue?.identifier}.`;
  return `${linkedIssue?.identifier} is still under way, so no new task was made.`;
}

/** With `onDone`, the caller shows a failure itself. */
function useRun({ id }: Routine, onDone?: () => void) {
  const toast = useToast();
  return useAction(
    (variables: Record<string, string>) =>
      reply(api.POST("/api/routines/{id}/run", { ...byId(id), body: { variables } })),
    {
      inline: onDone !== undefined,
      onDone: (firing) => {
        toast({ tone: "good", content: outcomeOf(firing) });
        onDone?.();
      },
    },
  );
}

function RunDialog({ routine, onClose }: { routine: Routine; onClose: () => void }) {
  const [values, setValues] = useState(() => defaultsOf(routine.variables));
  const run = useRun(routine, onClose);
  return (
    <FormDialog title="Run now" verb="Run" action={{ ...run, run: () => run.run(values) }} onClose={onClose}>
      {routine.variables.map((blank) => (
        <BlankField
          key={blank.name}
          blank={blank}
          value={values[blank.name] ?? ""}
          onChange={(value) => setValues({ ...values, [blank.name]: value })}
        />
      ))}
    </FormDialog>
  );
}

function BlankField({ blank, value, onChange }: { blank: Blank; value: string; onChange: (value: string) => void }) {
  const label = blank.label || blank.name;
  const control = {
    value,
    required: blank.required,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const options = blank.type === "boolean" ? ["true", "false"] : blank.options;
  if (options) {
    return (
      <SelectField label={label} {...control}>
        {["", ...options].map((option) => (
          <option key={option}>{option}</option>
        ))}
      </SelectField>
    );
  }
  if (blank.type === "textarea") {
    return <Field label={label}>{(ids) => <TextArea {...ids} {...control} className="control min-h-20 py-2" />}</Field>;
  }
  return <TextField label={label} type={blank.type} step="any" {...control} />;
}
