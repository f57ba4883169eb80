// Times read by a format such as `%d/%b/%Y`, with DuckDB's specifiers.

import { RunError } from '../base/errors.ts';
import {
  type CalendarTime,
  daysInMonth,
  type Integer,
  joinTime,
  MONTH_NAMES,
  SECONDS_PER_DAY,
  WEEKDAY_NAMES,
  wallSeconds,
} from '../time/calendar.ts';
import { namedOffset } from '../time/zone-names.ts';
import { compiledOnce, constantText, type Family, type PlannedOverload } from './family.ts';
import { splitFormat } from './time-format.ts';

interface Fields extends CalendarTime {
  microseconds: number;
  dayOfYear?: number;
  afternoon?: boolean;
  zone?: string;
}

/** Reads one piece of a format. `pattern` is sticky, and what it takes is never given back. */
interface Step {
  readonly pattern: RegExp;
  store?(fields: Fields, text: string): void;
}

function step(source: string, store?: Step['store']): Step {
  return { pattern: new RegExp(source, 'iy'), store };
}

function specifiers(): Record<string, Step> {
  const number = (field: keyof CalendarTime | 'dayOfYear', source: string) =>
    step(source, (fields, text) => (fields[field] = Number(text)));
  const fraction = (digits: number) =>
    step(`\\d{1,${digits}}`, (fields, text) => (fields.microseconds = Number(text.slice(0, 6).padEnd(6, '0'))));
  const month = (names: readonly string[]) =>
    step(
      names.join('|'),
      (fields, text) => (fields.month = names.findIndex((name) => name.toLowerCase() === text.toLowerCase()) + 1),
    );
  const zone = (source: string) => step(source, (fields, text) => (fields.zone = text));
  const shorten = (name: string) => name.slice(0, 3);
  const numbers = {
    y: step('\\d\\d?', (fields, text) => (fields.year = Number(text) + (Number(text) < 69 ? 2000 : 1900))),
    m: number('month', '\\d\\d?'),
    d: number('day', '\\d\\d?'),
    j: number('dayOfYear', '\\d{1,3}'),
    H: number('hour', '2[0-3]|[01]\\d|\\d(?!\\d)'),
    I: number('hour', '1[0-2]|0[1-9]|[1-9](?!\\d)'),
    M: number('minute', '\\d\\d?'),
    S: number('second', '\\d\\d?'),
  };
  return {
    Y: number('year', '\\d{1,4}'),
    ...numbers,
    ...Object.fromEntries(Object.entries(numbers).map(([letter, reader]) => [`-${letter}`, reader])),
    g: fraction(3),
    f: fraction(6),
    n: fraction(9),
    p: step('[ap]m', (fields, text) => (fields.afternoon = /p/i.test(text))),
    a: step(WEEKDAY_NAMES.map(shorten).join('|')),
    A: step(WEEKDAY_NAMES.join('|')),
    b: month(MONTH_NAMES.map(shorten)),
    B: month(MONTH_NAMES),
    z: zone('Z|[+-]\\d\\d(?::?\\d\\d)?'),
    Z: zone('[\\w/+:-]{1,64}'),
  };
}

/** Plain text matches itself, in the same case, but any run of white space matches any other. */
function literalSteps(text: string): Step[] {
  return (text.match(/\s+|\S/g) ?? []).map((piece) => ({
    pattern: /\s/.test(piece) ? /\s+/y : new RegExp(RegExp.escape(piece), 'y'),
  }));
}

function compileFormat(format: string): Step[] {
  return splitFormat(format.trim(), specifiers()).flatMap((piece) =>
    typeof piece === 'string' ? literalSteps(piece) : [piece],
  );
}

function readFields(text: string, steps: readonly Step[]): Fields | undefined {
  const fields: Fields = { year: 1900, month: 1, day: 1, hour: 0, minute: 0, second: 0, microseconds: 0 };
  let position = 0;
  for (const { pattern, store } of steps) {
    pattern.lastIndex = position;
    if (!pattern.test(text)) return undefined;
    store?.(fields, text.slice(position, pattern.lastIndex));
    position = pattern.lastIndex;
  }
  return position === text.length ? fields : undefined;
}

function wallOf(fields: Fields): number | undefined {
  const { year, hour, afternoon, dayOfYear } = fields;
  if (afternoon !== undefined) {
    if (hour > 12) return undefined;
    fields.hour = (hour % 12) + (afternoon ? 12 : 0);
  }
  if (dayOfYear === undefined) return wallSeconds(fields);
  const newYear = wallSeconds({ ...fields, month: 1, day: 1 });
  const days = daysInMonth(year, 2) === 29 ? 366 : 365;
  return newYear === undefined || dayOfYear < 1 || dayOfYear > days
    ? undefined
    : newYear + (dayOfYear - 1) * SECONDS_PER_DAY;
}

function parser(onMismatch: (text: string, format: string) => null): PlannedOverload {
  return {
    parameters: ['text', 'text'],
    returns: 'time',
    plan(args, compute) {
      compileFormat(constantText(args[1]) ?? '');
      return compute(...args);
    },
    prepare(_settings, _args, clock) {
      const stepsOf = compiledOnce(compileFormat);
      return (text: string, format: string): Integer | null => {
        const fields = readFields(text.trim(), stepsOf(format));
        const wall = fields && wallOf(fields);
        if (!fields || wall === undefined) return onMismatch(text, format);
        if (fields.zone === undefined) return clock.instant(wall, fields.microseconds);
        const offset = namedOffset(fields.zone, wall, clock.local);
        return typeof offset === 'number' ? joinTime(wall - offset, fields.microseconds) : onMismatch(text, format);
      };
    },
  };
}

function refuse(text: string, format: string): never {
  throw new RunError(
    `${JSON.stringify(text.slice(0, 80))} is not a time in the format '${format}'. Use try_strptime to get NULL for it.`,
  );
}

export const strptimeFunctions: Family = { strptime: [parser(refuse)], try_strptime: [parser(() => null)] };
