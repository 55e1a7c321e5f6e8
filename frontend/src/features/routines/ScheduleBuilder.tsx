import { useQuery } from "@tanstack/react-query";
import { CalendarClock, CircleAlert } from "lucide-react";
import { type ChangeEvent, useId } from "react";
import { SelectField, TextField } from "@/ui/fields";
import { useDebounced } from "@/ui/useDebounced";
import { cronOf, FREQUENCIES, type Frequency, INTERVALS, type Plan, wallTime } from "./plan";
import { previewQuery } from "./queries";

const WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const TIMED: Frequency[] = ["daily", "weekdays", "weekly", "monthly"];
const SHORTEST_MONTH = 28;
const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

interface Props {
  plan: Plan;
  onChange: (plan: Plan) => void;
}

export function ScheduleBuilder({ plan, onChange }: Props) {
  const zonesId = useId();
  const { frequency } = plan;
  const bind = (field: Exclude<keyof Plan, "weekdays" | "frequency">) => ({
    required: true,
    value: plan[field],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange({ ...plan, [field]: event.target.value }),
  });
  return (
    <div className="space-y-4">
      <div className="grid gap-4 sm:grid-cols-3">
        <SelectField
          label="Repeats"
          value={frequency}
          onChange={(event) => onChange({ ...plan, cron: cronOf(plan), frequency: event.target.value as Frequency })}
        >
          {Object.entries(FREQUENCIES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
        {frequency === "minutes" && (
          <SelectField label="Every" {...bind("interval")}>
            {INTERVALS.map((minutes) => (
              <option key={minutes} value={minutes}>
                {minutes} minutes
              </option>
            ))}
          </SelectField>
        )}
        {frequency === "hourly" && (
          <TextField label="Minutes past" type="number" min={0} max={59} {...bind("minute")} />
        )}
        {TIMED.includes(frequency) && <TextField label="At" type="time" {...bind("time")} />}
        {frequency === "custom" && <TextField label="Expression" literal placeholder="0 9 * * 1-5" {...bind("cron")} />}
        <TextField label="Time zone" list={zonesId} spellCheck={false} {...bind("timezone")} />
        <datalist id={zonesId}>
          {ZONES.map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      {frequency === "weekly" && <Weekdays plan={plan} onChange={onChange} />}
      {frequency === "monthly" && (
        <TextField
          label="Day of the month"
          type="number"
          min={1}
          max={31}
          hint={Number(plan.date) > SHORTEST_MONTH && "Months without this day are left out."}
          className="[&>input]:w-24"
          {...bind("date")}
        />
      )}
      {frequency === "custom" && (
        <p className="text-xs text-muted">Five fields: minute, hour, day of the month, month, day of the week.</p>
      )}
      <Preview plan={plan} />
    </div>
  );
}

function Weekdays({ plan, onChange }: Props) {
  const toggle = (day: number) => {
    const weekdays = plan.weekdays.includes(day)
      ? plan.weekdays.filter((other) => other !== day)
      : [...plan.weekdays, day];
    if (weekdays.length > 0) onChange({ ...plan, weekdays });
  };
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">On</legend>
      <div className="grid max-w-sm grid-cols-7 gap-1">
        {WEEK.map((name, index) => (
          <button
            key={name}
            type="button"
            title={name}
            aria-pressed={plan.weekdays.includes((index + 1) % 7)}
            onClick={() => toggle((index + 1) % 7)}
            className="h-8 rounded-md border border-line-strong text-xs font-medium text-soft hover:bg-sunken aria-pressed:border-accent aria-pressed:bg-accent-wash aria-pressed:text-accent-ink"
          >
            {name.slice(0, 3)}
          </button>
        ))}
      </div>
    </fieldset>
  );
}

function Preview({ plan }: { plan: Plan }) {
  const { data, error } = useQuery(previewQuery(useDebounced(cronOf(plan)), useDebounced(plan.timezone.trim())));
  return (
    <div role="status" aria-label="The schedule in words" className="flex min-h-16 gap-2.5 rounded-lg bg-sunken p-3">
      {error ? <CircleAlert className="mt-0.5 text-bad" /> : <CalendarClock className="mt-0.5 text-muted" />}
      {error ? (
        <p className="min-w-0 text-bad">{error.message}</p>
      ) : (
        data && (
          <div className="min-w-0">
            <p className="font-medium">{data.description}</p>
            <p className="text-soft tabular-nums">
              Next: {data.nextRuns.map((at) => wallTime(at, data.timezone).replaceAll(" ", "\u00a0")).join(" · ")}
            </p>
          </div>
        )
      )}
    </div>
  );
}
