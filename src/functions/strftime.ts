import type { Expression } from '../plan/expression.ts';
import {
  DAY,
  dayOfYear,
  HOUR,
  type Integer,
  isoWeek,
  isoWeekday,
  MINUTE,
  MONTH_NAMES,
  modulo,
  SECOND,
  WEEKDAY_NAMES,
} from '../time/calendar.ts';
import type { Reading } from '../time/clock.ts';
import { offsetText } from '../time/zone.ts';
import { compiledOnce, constantText, type Family, type PlannedOverload } from './family.ts';
import { floorTime } from './floor-time.ts';
import { splitFormat } from './time-format.ts';

interface Specifier {
  /** The widest bucket in which all times print alike. */
  readonly width: number;
  print(reading: Reading): string;
}

function digits(count: number, width: number, read: (wall: Date, microseconds: number) => number): Specifier {
  return {
    width,
    print({ wall, microseconds }) {
      const value = read(wall, microseconds);
      return value < 0 ? String(value) : String(value).padStart(count, '0');
    },
  };
}

/** A specifier with leading zeros, and its `%-` form without. */
function padded(letter: string, count: number, width: number, read: (wall: Date) => number): Record<string, Specifier> {
  return { [letter]: digits(count, width, read), [`-${letter}`]: digits(1, width, read) };
}

function named(names: readonly string[], read: (wall: Date) => number, length?: number): Specifier {
  return { width: DAY, print: ({ wall }) => (names[read(wall)] as string).slice(0, length) };
}

const SPECIFIERS: Readonly<Record<string, Specifier>> = {
  Y: digits(4, DAY, (wall) => wall.getUTCFullYear()),
  ...padded('y', 2, DAY, (wall) => modulo(wall.getUTCFullYear(), 100)),
  ...padded('m', 2, DAY, (wall) => wall.getUTCMonth() + 1),
  ...padded('d', 2, DAY, (wall) => wall.getUTCDate()),
  ...padded('j', 3, DAY, dayOfYear),
  ...padded('H', 2, HOUR, (wall) => wall.getUTCHours()),
  ...padded('I', 2, HOUR, (wall) => wall.getUTCHours() % 12 || 12),
  ...padded('M', 2, MINUTE, (wall) => wall.getUTCMinutes()),
  ...padded('S', 2, SECOND, (wall) => wall.getUTCSeconds()),
  g: digits(3, 1000, (_wall, microseconds) => Math.floor(microseconds / 1000)),
  f: digits(6, 1, (_wall, microseconds) => microseconds),
  n: digits(9, 1, (_wall, microseconds) => microseconds * 1000),
  p: { width: HOUR, print: ({ wall }) => (wall.getUTCHours() < 12 ? 'AM' : 'PM') },
  a: named(WEEKDAY_NAMES, (wall) => wall.getUTCDay(), 3),
  A: named(WEEKDAY_NAMES, (wall) => wall.getUTCDay()),
  b: named(MONTH_NAMES, (wall) => wall.getUTCMonth(), 3),
  B: named(MONTH_NAMES, (wall) => wall.getUTCMonth()),
  w: digits(1, DAY, (wall) => wall.getUTCDay()),
  u: digits(1, DAY, isoWeekday),
  U: digits(2, DAY, (wall) => Math.floor((dayOfYear(wall) + 6 - wall.getUTCDay()) / 7)),
  W: digits(2, DAY, (wall) => Math.floor((dayOfYear(wall) + 7 - isoWeekday(wall)) / 7)),
  V: digits(2, DAY, (wall) => isoWeek(wall).week),
  G: digits(4, DAY, (wall) => isoWeek(wall).year),
  // A bucket on the wall clock may span a change of offset.
  z: { width: 1, print: ({ offset }) => offsetText(offset).replace(/:00$/, '') },
  Z: { width: DAY, print: ({ zone }) => zone },
};

const strftime: PlannedOverload = {
  parameters: ['time', 'text'],
  returns: 'text',
  plan(args, compute) {
    const [time, format] = args as [Expression, Expression];
    const known = constantText(format);
    if (known === undefined) return compute(time, format);
    const widths = splitFormat(known, SPECIFIERS).map((piece) => (typeof piece === 'string' ? DAY : piece.width));
    return compute(floorTime(time, Math.min(DAY, ...new Set(widths))), format);
  },
  prepare(_settings, _args, clock) {
    const piecesOf = compiledOnce((format) => splitFormat(format, SPECIFIERS));
    return (time: Integer, format: string) => {
      const reading = clock.read(time);
      let printed = '';
      for (const piece of piecesOf(format)) printed += typeof piece === 'string' ? piece : piece.print(reading);
      return printed;
    };
  },
};

export const strftimeFunctions: Family = { strftime: [strftime] };
