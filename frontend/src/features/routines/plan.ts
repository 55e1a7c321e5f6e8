import { now } from "@/ui/clock";

export const FREQUENCIES = {
  minutes: "Every few minutes",
  hourly: "Every hour",
  daily: "Every day",
  weekdays: "Every weekday",
  weekly: "Every week",
  monthly: "Every month",
  custom: "Cron expression",
};

export type Frequency = keyof typeof FREQUENCIES;

export const INTERVALS = ["5", "10", "15", "20", "30"];

/** A schedule as its builder holds it. Each frequency reads only some of the fields. */
export interface Plan {
  frequency: Frequency;
  interval: string;
  minute: string;
  /** HH:MM */
  time: string;
  /** 0 is Sunday. */
  weekdays: number[];
  date: string;
  cron: string;
  timezone: string;
}

export function defaultPlan(): Plan {
  const timezone = new Intl.DateTimeFormat().resolvedOptions().timeZone || "UTC";
  return {
    frequency: "weekdays",
    interval: "15",
    minute: "0",
    time: "09:00",
    weekdays: [1],
    date: "1",
    cron: "",
    timezone,
  };
}

export function cronOf(plan: Plan): string {
  const [hour = 0, minute = 0] = plan.time.split(":").map(Number);
  return {
    minutes: `*/${plan.interval} * * * *`,
    hourly: `${Number(plan.minute)} * * * *`,
    daily: `${minute} ${hour} * * *`,
    weekdays: `${minute} ${hour} * * 1-5`,
    weekly: `${minute} ${hour} * * ${plan.weekdays.toSorted().join(",")}`,
    monthly: `${minute} ${hour} ${Number(plan.date)} * *`,
    custom: plan.cron.trim(),
  }[plan.frequency];
}

/** The plan that writes exactly this expression, or else one that holds it as it is. */
export function planOf(cron: string, timezone: string): Plan {
  const base = { ...defaultPlan(), cron, timezone };
  const [minute = "", hour = "", date = "", , weekdays = ""] = cron.split(" ");
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  const interval = INTERVALS.find((step) => minute === `*/${step}`);
  const shapes: [RegExp, Partial<Plan>][] = [
    [/^\*\/\d+ \* \* \* \*$/, interval ? { frequency: "minutes", interval } : { frequency: "custom" }],
    [/^\d+ \* \* \* \*$/, { frequency: "hourly", minute }],
    [/^\d+ \d+ \* \* \*$/, { frequency: "daily", time }],
    [/^\d+ \d+ \* \* 1-5$/, { frequency: "weekdays", time }],
    [/^\d+ \d+ \* \* [0-6](,[0-6])*$/, { frequency: "weekly", time, weekdays: weekdays.split(",").map(Number) }],
    [/^\d+ \d+ \d+ \* \*$/, { frequency: "monthly", time, date }],
  ];
  return { ...base, frequency: "custom", ...shapes.find(([shape]) => shape.test(cron))?.[1] };
}

export function scheduleOf(plan: Plan) {
  return { cronExpression: cronOf(plan), timezone: plan.timezone.trim() };
}

/** A moment as the clocks of a time zone show it. A zone that this browser lacks gives UTC, and says so. */
export function wallTime(iso: string, timeZone: string): string {
  const moment = new Date(iso);
  const year = moment.getFullYear() === new Date(now()).getFullYear() ? undefined : "numeric";
  const style = {
    weekday: "short",
    day: "numeric",
    month: "short",
    year,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  } as const;
  try {
    return moment.toLocaleString(undefined, { ...style, timeZone });
  } catch {
    return moment.toLocaleString(undefined, { ...style, timeZone: "UTC", timeZoneName: "short" });
  }
}
