import { UserError } from "../system/errors.ts";

/** Takes `local`, `utc` or an IANA name, and returns the zone's own name. */
export function parseTimeZone(rawText: string): string {
  if (rawText.toLowerCase() === "local") return Temporal.Now.timeZoneId();
  try {
    return Temporal.Now.zonedDateTimeISO(rawText).timeZoneId;
  } catch {
    throw new UserError(`--timezone must be local, utc or a name such as Asia/Kathmandu; not "${rawText}"`);
  }
}

/** The moment that `--since` names, in milliseconds. Days and weeks are whole days of the zone, ending with today. */
export function parseSince(rawText: string, timeZone: string, now = Date.now()): number {
  const [, count, unit] = /^([1-9]\d{0,3})([hdw])$/.exec(rawText === "today" ? "1d" : rawText) ?? [];
  if (unit === "h") return now - Number(count) * 3_600_000;
  try {
    if (!unit && !/^\d{4}-\d\d-\d\d$/.test(rawText)) throw new RangeError();
    const day = unit
      ? toPlainDate(now, timeZone).subtract({ days: Number(count) * (unit === "w" ? 7 : 1) - 1 })
      : Temporal.PlainDate.from(rawText);
    return getStartOfDay(day, timeZone);
  } catch {
    throw new UserError(`--since must be like today, 12h, 7d, 4w or 2027-01-31; not "${rawText}"`);
  }
}

/** Returns a moment's day as YYYY-MM-DD. Records come nearly in order, so it keeps the last day's bounds. */
export function createDayFormatter(timeZone: string): (time: number) => string {
  let [name, start, end] = ["", 0, 0];
  return (time) => {
    if (time < start || time >= end) {
      const day = toPlainDate(time, timeZone);
      [name, start, end] = [
        day.toString(),
        getStartOfDay(day, timeZone),
        getStartOfDay(day.add({ days: 1 }), timeZone),
      ];
    }
    return name;
  };
}

function toPlainDate(time: number, timeZone: string): Temporal.PlainDate {
  return Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(timeZone).toPlainDate();
}

function getStartOfDay(day: Temporal.PlainDate, timeZone: string): number {
  return day.toZonedDateTime(timeZone).epochMilliseconds;
}
