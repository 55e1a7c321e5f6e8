import { idOf, seeded } from "../fixtures/fixed";

const LOCALE = "en-US";

/** Makes the page behave as on a computer set to American English and UTC, whose random values never vary. */
export function fixSurroundings(): void {
  const dates = Date.prototype;
  for (const unit of ["FullYear", "Month", "Date", "Hours", "Minutes"] as const) {
    Object.assign(dates, { [`get${unit}`]: dates[`getUTC${unit}`], [`set${unit}`]: dates[`setUTC${unit}`] });
  }
  dates.getDay = dates.getUTCDay;
  dates.getTimezoneOffset = () => 0;
  dates.toDateString = function (this: Date) {
    return this.toUTCString().slice(0, 16);
  };
  for (const method of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] as const) {
    const format = dates[method];
    dates[method] = function (this: Date, locale: Intl.LocalesArgument = LOCALE, options?: Intl.DateTimeFormatOptions) {
      return format.call(this, locale, { timeZone: "UTC", ...options });
    };
  }

  Math.random = seeded("story");
  let issued = 0;
  Object.assign(crypto, { randomUUID: () => idOf(`random ${issued++}`) });
}
