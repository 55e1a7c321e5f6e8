const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

// What a list shows on every line is worded without Intl, whose first use in a window takes tens of milliseconds.
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** "just now", "5m ago" or "in 2h", and the date itself beyond a week. */
export function relativeTime(iso: string, now: number): string {
  const date = new Date(iso);
  const ahead = date.getTime() - now;
  const distance = Math.abs(ahead);
  if (distance < MINUTE) return ahead > 2 * SECOND ? `in ${Math.ceil(ahead / SECOND)}s` : "just now";
  if (distance >= 7 * DAY) {
    const day = `${MONTHS[date.getMonth()]} ${date.getDate()}`;
    return date.getFullYear() === new Date(now).getFullYear() ? day : `${day}, ${date.getFullYear()}`;
  }
  const [size, unit] = distance < HOUR ? [MINUTE, "m"] : distance < DAY ? [HOUR, "h"] : [DAY, "d"];
  const amount = `${Math.floor(distance / size)}${unit}`;
  return ahead > 0 ? `in ${amount}` : `${amount} ago`;
}

/** "Today", "Yesterday", or the date in words. */
export function dayName(iso: string, now: number): string {
  const date = new Date(iso);
  const day = new Date(now);
  if (date.toDateString() === day.toDateString()) return "Today";
  day.setDate(day.getDate() - 1);
  return date.toDateString() === day.toDateString()
    ? "Yesterday"
    : date.toLocaleDateString("en", { dateStyle: "full" });
}

export function fullTime(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / SECOND));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Dollars and cents. Something spent is never shown as nothing. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.005) return "<$0.01";
  return amount.toLocaleString("en", { style: "currency", currency: "USD" });
}

export function compactNumber(amount: number): string {
  return amount.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 999_500) return `${Math.round(bytes / 1000)} kB`;
  if (bytes >= 999_950_000) return `${(bytes / 1_000_000_000).toFixed(1)} GB`;
  return `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export function wholeNumber(count: number): string {
  return count.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${wholeNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

let graphemes: Intl.Segmenter | undefined;

/** Two characters of ASCII never join, whereas a flag, an accent or a family of emoji is several code points. */
export function initial(name: string): string {
  const text = name.trim();
  if (/^[ -~]([ -~]|$)/.test(text)) return text.charAt(0).toUpperCase();
  graphemes ??= new Intl.Segmenter();
  return graphemes.segment(text).containing(0)?.segment.toUpperCase() ?? "";
}

/** Turns a name such as `hire_agent` or `dueDate` into lower-case words. */
export function words(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[._]/g, " ")
    .toLowerCase();
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** A name for use inside a sentence, where right-to-left letters would otherwise reorder the words around them. */
export function isolated(name: string): string {
  return RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
}
