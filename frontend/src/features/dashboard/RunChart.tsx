import type { components } from "@/api/schema";
import { plural, wholeNumber } from "@/ui/format";
import { Section } from "@/ui/Page";

type Day = components["schemas"]["RunsOfDay"];

const dateOf = ({ date }: Day) =>
  new Date(date).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });

const tally = (total: number, failed: number) =>
  `${plural(total, "run")}${failed > 0 ? `, of which ${wholeNumber(failed)} failed` : ""}`;

/** Runs by day, with the failed ones set apart. */
export function RunChart({ days }: { days: Day[] }) {
  const most = Math.max(...days.map(({ total }) => total));
  const sum = (field: "total" | "failed") => days.reduce((all, day) => all + day[field], 0);
  if (!days[0] || most === 0) return null;
  return (
    <Section title="The last two weeks" description={`${tally(sum("total"), sum("failed"))}.`}>
      <div className="card px-4 pt-4 pb-2">
        <div className="flex h-16 gap-1 border-b sm:gap-2">
          {days.map((day) => {
            const label = `${dateOf(day)}: ${tally(day.total, day.failed)}`;
            const height = (runs: number) => ({ height: `${(runs / most) * 100}%`, minHeight: runs > 0 ? 2 : 0 });
            return (
              <div
                key={day.date}
                role="img"
                aria-label={label}
                title={label}
                className="flex flex-1 flex-col justify-end"
              >
                <div style={height(day.failed)} className="rounded-t-xs bg-bad" />
                <div
                  style={height(day.total - day.failed)}
                  className={day.failed ? "bg-accent" : "rounded-t-xs bg-accent"}
                />
              </div>
            );
          })}
        </div>
        <p className="mt-1.5 flex justify-between text-xs text-muted">
          <span>{dateOf(days[0])}</span> <span>Today</span>
        </p>
      </div>
    </Section>
  );
}
