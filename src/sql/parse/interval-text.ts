import { DAY, HOUR, MINUTE, SECOND } from '../../time/calendar.ts';

/** An interval as it is written. Months, and days where the clocks change, have no fixed length. */
export interface Span {
  readonly months: number;
  readonly days: number;
  readonly microseconds: number;
}

const UNITS: readonly (readonly [names: RegExp, part: keyof Span, size: number])[] = [
  [/^(us|usecs?|microseconds?)$/, 'microseconds', 1],
  [/^(ms|msecs?|milliseconds?)$/, 'microseconds', 1000],
  [/^(s|secs?|seconds?)$/, 'microseconds', SECOND],
  [/^(m|mins?|minutes?)$/, 'microseconds', MINUTE],
  [/^(h|hrs?|hours?)$/, 'microseconds', HOUR],
  [/^(d|days?)$/, 'days', 1],
  [/^(w|weeks?)$/, 'days', 7],
  [/^(mons?|months?)$/, 'months', 1],
  [/^quarters?$/, 'months', 3],
  [/^(y|yrs?|years?)$/, 'months', 12],
];

/** The part of a span that a unit counts in, and how much of it one unit is. */
export function unitOf(name: string): { part: keyof Span; size: number } | undefined {
  const unit = UNITS.find(([names]) => names.test(name));
  return unit && { part: unit[1], size: unit[2] };
}

export function isUnit(name: string): boolean {
  return unitOf(name) !== undefined;
}

/** Reads `90 minutes`, `1h30m`, `1 day 02:03:04` or `2 hours ago`. */
export function parseSpan(text: string): Span | undefined {
  const lowered = text.trim().toLowerCase();
  const ago = lowered.endsWith(' ago');
  const body = ago ? lowered.slice(0, -' ago'.length).trimEnd() : lowered;
  const span = { months: 0, days: 0, microseconds: 0 };
  const term = /\s*([+-]?)(?:(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?|(\d+(?:\.\d+)?)\s*([a-z]+))/y;
  do {
    const match = term.exec(body);
    if (match === null) return undefined;
    const [, sign, hours, minutes, seconds = '0', amount, name] = match;
    const unit = unitOf(name ?? 'seconds');
    if (unit === undefined) return undefined;
    const count = Number(amount ?? (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds));
    span[unit.part] += ((sign === '-') === ago ? count : -count) * unit.size;
  } while (term.lastIndex < body.length);
  const days = Math.trunc(span.days);
  const microseconds = Math.round(span.microseconds + (span.days - days) * DAY);
  const parts = [span.months, days, microseconds];
  return parts.every(Number.isSafeInteger) ? { months: span.months, days, microseconds } : undefined;
}
