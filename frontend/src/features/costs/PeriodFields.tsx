import { ChevronsUpDown } from "lucide-react";
import { type Period, PRESETS, validDate } from "./period";

export const CUSTOM = "custom";

export function PeriodSelect({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  return (
    <div className="relative">
      <select
        aria-label="Period"
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="control h-7 appearance-none pr-7 font-medium"
      >
        {[...PRESETS].map(([key, { label }]) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
        <option value={CUSTOM}>Other dates</option>
      </select>
      <ChevronsUpDown className="pointer-events-none absolute top-1.75 right-2 size-3.5 text-muted" />
    </div>
  );
}

/** The fields keep their own text, so that a date which is half typed is not thrown away. */
export function DateFields({ period, onChange }: { period: Period; onChange: (period: Period) => void }) {
  const field = (label: string, end: keyof Period) => (
    <label className="flex items-center gap-2 text-muted">
      {label}
      <input
        type="date"
        defaultValue={period[end]}
        onChange={(event) => onChange({ ...period, [end]: validDate(event.target.value) })}
        className="control h-7 w-auto text-ink"
      />
    </label>
  );
  return (
    <div className="flex flex-wrap gap-x-3 gap-y-2">
      {field("From", "from")}
      {field("To", "to")}
    </div>
  );
}
