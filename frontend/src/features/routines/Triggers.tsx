import { CalendarClock, Ellipsis, Plus, SquareTerminal, Webhook } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { FormDialog } from "@/ui/FormDialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { List, Section } from "@/ui/Page";
import { Nothing } from "@/ui/states";
import { Time } from "@/ui/Time";
import { defaultPlan, planOf, scheduleOf, wallTime } from "./plan";
import type { Routine, Trigger } from "./queries";
import { ScheduleBuilder } from "./ScheduleBuilder";
import { Handover, NewSecretDialog, NewWebhookDialog, signingOf } from "./Webhooks";

export function Triggers({ routine }: { routine: Routine }) {
  const [adding, setAdding] = useState<"schedule" | "webhook">();
  const close = () => setAdding(undefined);
  return (
    <Section
      title="When it runs"
      action={
        <Menu
          trigger={
            <Button size="small" icon={Plus}>
              Add
            </Button>
          }
        >
          <MenuItem onSelect={() => setAdding("schedule")}>
            <CalendarClock /> Schedule…
          </MenuItem>
          <MenuItem onSelect={() => setAdding("webhook")}>
            <Webhook /> Webhook…
          </MenuItem>
        </Menu>
      }
    >
      {routine.triggers.length === 0 ? (
        <Nothing>Only when you run it. Add a schedule or a webhook to have it run by itself.</Nothing>
      ) : (
        <List>
          {routine.triggers.map((trigger) => (
            <TriggerRow key={trigger.id} trigger={trigger} />
          ))}
        </List>
      )}
      {adding === "schedule" && <ScheduleDialog routineId={routine.id} onClose={close} />}
      {adding === "webhook" && <NewWebhookDialog routineId={routine.id} onClose={close} />}
    </Section>
  );
}

function TriggerRow({ trigger }: { trigger: Trigger }) {
  const [dialog, setDialog] = useState<"schedule" | "usage" | "secret" | "remove">();
  const close = () => setDialog(undefined);
  const { id, kind, enabled, label } = trigger;
  const toggle = useAction(() =>
    reply(api.PATCH("/api/routine-triggers/{id}", { ...byId(id), body: { enabled: !enabled } })),
  );
  const remove = useAction(() => reply(api.DELETE("/api/routine-triggers/{id}", byId(id))), { inline: true });
  const Icon = { schedule: CalendarClock, webhook: Webhook, api: SquareTerminal }[kind];
  const name = trigger.description ?? { schedule: "Schedule", webhook: "Webhook", api: "Through the API" }[kind];
  return (
    <li className="flex gap-3 py-2.5 pr-2 pl-4">
      <Icon className="mt-0.5 text-muted" />
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="min-w-0 font-medium">{name}</span>
          {label && <bdi className="min-w-0 text-muted">{label}</bdi>}
          {!enabled && <Badge>Off</Badge>}
        </p>
        {kind === "schedule" && <ScheduleDetail trigger={trigger} />}
        {kind === "webhook" && <WebhookDetail trigger={trigger} onNewSecret={() => setDialog("secret")} />}
      </div>
      {kind === "webhook" && (
        <Button size="small" onClick={() => setDialog("usage")} className="-mr-2">
          Address
        </Button>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label={`More about “${name}”`} />}>
        {kind === "schedule" && <MenuItem onSelect={() => setDialog("schedule")}>Change…</MenuItem>}
        {kind === "webhook" && trigger.signingMode !== "none" && (
          <MenuItem onSelect={() => setDialog("secret")}>New secret…</MenuItem>
        )}
        <MenuItem onSelect={() => toggle.run()}>{enabled ? "Turn off" : "Turn on"}</MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog("remove")}>
          Remove…
        </MenuItem>
      </Menu>
      {dialog === "schedule" && <ScheduleDialog routineId={trigger.routineId} trigger={trigger} onClose={close} />}
      {dialog === "usage" && <Handover trigger={trigger} onClose={close} />}
      {dialog === "secret" && <NewSecretDialog trigger={trigger} onClose={close} />}
      {dialog === "remove" && (
        <Confirm
          title={`Remove this ${kind === "api" ? "trigger" : kind}?`}
          verb="Remove"
          action={remove}
          onClose={close}
        >
          {kind === "webhook" ? "Its address and secret stop working for good." : "It no longer sets the routine off."}
        </Confirm>
      )}
    </li>
  );
}

function ScheduleDetail({ trigger: { timezone, nextRunAt } }: { trigger: Trigger }) {
  return (
    <p className="text-muted">
      {timezone?.replaceAll("_", " ")}
      {nextRunAt && ` · Next on ${wallTime(nextRunAt, timezone ?? "UTC")}`}
    </p>
  );
}

function WebhookDetail({ trigger, onNewSecret }: { trigger: Trigger; onNewSecret: () => void }) {
  return (
    <div className="space-y-2">
      <p className="text-muted">
        {signingOf(trigger).label}
        {trigger.lastFiredAt && (
          <>
            {" · Last called "}
            <Time at={trigger.lastFiredAt} />
          </>
        )}
      </p>
      {trigger.needsSecret ? (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
          <p className="text-warn">It has no secret, so it refuses every call.</p>
          <Button size="small" onClick={onNewSecret}>
            Make a secret
          </Button>
        </div>
      ) : (
        trigger.lastRefusal && <p className="text-warn">The last call was refused. {trigger.lastRefusal}</p>
      )}
    </div>
  );
}

function ScheduleDialog({
  routineId,
  trigger,
  onClose,
}: {
  routineId: string;
  trigger?: Trigger;
  onClose: () => void;
}) {
  const [plan, setPlan] = useState(() =>
    trigger ? planOf(trigger.cronExpression ?? "", trigger.timezone ?? "UTC") : defaultPlan(),
  );
  const save = useAction(
    async () => {
      const body = scheduleOf(plan);
      if (trigger) await reply(api.PATCH("/api/routine-triggers/{id}", { ...byId(trigger.id), body }));
      else
        await reply(
          api.POST("/api/routines/{id}/triggers", { ...byId(routineId), body: { kind: "schedule", ...body } }),
        );
    },
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog
      title={trigger ? "Change the schedule" : "Add a schedule"}
      verb="Save schedule"
      frame="medium"
      action={save}
      onClose={onClose}
    >
      <ScheduleBuilder plan={plan} onChange={setPlan} />
    </FormDialog>
  );
}
