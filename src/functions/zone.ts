// Time zones. A zone is an IANA name or `+HH:MM`, and an offset is in seconds east of UTC.

import { UsageError } from '../plan/errors.ts';
import { SECOND, SECONDS_PER_DAY, wallSeconds } from './calendar.ts';

const OFFSET = /^(?:UTC|GMT)?([+-])(\d\d?)(?::?([0-5]\d)(?::([0-5]\d))?)?$/i;
const LARGEST_OFFSET = 18 * 3600;
const LAST_DATE_SECOND = 8.64e12;
const MOST_CACHED_DAYS = 100_000;

/** The offset of a zone that never changes it, or undefined for a zone with rules. */
export function fixedOffset(zone: string): number | undefined {
  if (/^(?:UTC|GMT|Z)$/i.test(zone)) return 0;
  const [, sign, hours, minutes = 0, seconds = 0] = OFFSET.exec(zone) ?? [];
  if (hours === undefined) return undefined;
  const size = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return sign === '-' ? 0 - size : size;
}

/** An offset as `+HH:MM`. */
export function offsetText(offset: number): string {
  return `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset) * 1000).toISOString().slice(11, 16)}`;
}

/** The zone that a user's text names, or undefined if it names none. */
export function findZone(text: string): string | undefined {
  const offset = fixedOffset(text);
  if (offset !== undefined) {
    if (Math.abs(offset) > LARGEST_OFFSET || offset % 60 !== 0) return undefined;
    return /\d/.test(text) ? offsetText(offset) : 'UTC';
  }
  try {
    return new Temporal.ZonedDateTime(0n, text).timeZoneId;
  } catch {
    return undefined;
  }
}

export function resolveZone(text: string): string {
  const zone = findZone(text);
  if (zone !== undefined) return zone;
  throw new UsageError(
    `Unknown time zone '${text}'. Give an IANA name such as Asia/Shanghai, or an offset such as +08:00.`,
  );
}

/** The seconds from `start` up to `end`, in which a zone keeps one offset. */
interface Period {
  readonly start: number;
  readonly end: number;
  readonly offset: number;
}

function periodAround(seconds: number, zone: string): Period {
  const within = Math.max(1 - LAST_DATE_SECOND, Math.min(Math.floor(seconds), LAST_DATE_SECOND - 1));
  // Half a second on, a change at this very second is the previous one.
  const time = Temporal.Instant.fromEpochMilliseconds(within * 1000 + 500).toZonedDateTimeISO(zone);
  const change = (direction: 'previous' | 'next', never: number) =>
    (time.getTimeZoneTransition(direction)?.epochMilliseconds ?? never) / 1000;
  return { start: change('previous', -Infinity), end: change('next', Infinity), offset: time.offsetNanoseconds / 1e9 };
}

/** Gives the zone's offset at any instant. */
export function zoneOffsets(zone: string): (utcSeconds: number) => number {
  const fixed = fixedOffset(zone);
  if (fixed !== undefined) return () => fixed;
  const byDay = new Map<number, Period>();
  let period: Period = { start: 0, end: 0, offset: 0 };
  return (seconds) => {
    if (seconds >= period.start && seconds < period.end) return period.offset;
    const day = Math.floor(seconds / SECONDS_PER_DAY);
    const known = byDay.get(day);
    period = known && seconds >= known.start && seconds < known.end ? known : periodAround(seconds, zone);
    if (byDay.size >= MOST_CACHED_DAYS) byDay.clear();
    byDay.set(day, period);
    return period.offset;
  };
}

/** As in DuckDB, a time that comes twice is the later one, and a time that was skipped moves forward by the gap. */
export function localToUtc(zone: string): (wallClockSeconds: number) => number {
  const offsetAt = zoneOffsets(zone);
  return (wall) => {
    const later = offsetAt(wall + SECONDS_PER_DAY);
    return wall - (offsetAt(wall - later) === later ? later : offsetAt(wall - SECONDS_PER_DAY));
  };
}

const TIME = /^(\d{4})([-/])(\d\d?)\2(\d\d?)(?:(?:T| +)(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d+))?)? *([a-z+-]\S*)?)?$/i;

/** Reads a date or a time such as `2024-03-05 10:00:00.5+08:00` as microseconds. With no offset it is in `zone`. */
export function parseTime(text: string, zone: string): number | undefined {
  const match = TIME.exec(text.trim());
  if (!match) return undefined;
  const field = (group: number) => Number(match[group] ?? 0);
  const wall = wallSeconds({
    year: field(1),
    month: field(3),
    day: field(4),
    hour: field(5),
    minute: field(6),
    second: field(7),
  });
  const ownZone = match[9] === undefined ? zone : findZone(match[9]);
  if (wall === undefined || ownZone === undefined) return undefined;
  return localToUtc(ownZone)(wall) * SECOND + fractionToMicroseconds(match[8] ?? '');
}

/** The digits after a decimal point, as microseconds. */
export function fractionToMicroseconds(digits: string): number {
  return Number(digits.slice(0, 6).padEnd(6, '0'));
}
