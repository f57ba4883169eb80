// Time functions. They work on the wall clock of the run's zone.

import { UsageError } from '../base/errors.ts';
import { choice, constant, type Expression, operation } from '../plan/expression.ts';
import type { Value, ValueType } from '../plan/values.ts';
import {
  DAY,
  dayOfYear,
  daysInMonth,
  daysSince1970,
  HOUR,
  type Integer,
  isoWeek,
  isoWeekday,
  joinTime,
  MINUTE,
  MONTH_NAMES,
  modulo,
  monthsSinceYearZero,
  SECOND,
  SECONDS_PER_DAY,
  splitTime,
  startOfDay,
  WEEK,
  WEEKDAY_NAMES,
} from '../time/calendar.ts';
import { type Clock, inRange, type Reading } from '../time/clock.ts';
import { Zone } from '../time/zone.ts';
import type { ComputedOverload, Implementation } from './definition.ts';
import { computed, expanded, type Family, integer, type PlannedOverload, requireText } from './family.ts';
import { BUCKET_ORIGIN, floorTime } from './floor-time.ts';

/** A part of a time. Those with a `width` or `months` are also units to truncate to and to count in. */
interface Part {
  /** The other names that DuckDB knows it by. */
  readonly aliases: string;
  readonly width?: number;
  readonly months?: number;
  read(reading: Reading): number;
}

const ofMinute = ({ wall, microseconds }: Reading) => wall.getUTCSeconds() * SECOND + microseconds;

const PARTS = {
  microsecond: { aliases: 'microseconds us usec usecs', width: 1, read: ofMinute },
  millisecond: {
    aliases: 'milliseconds ms msec msecs',
    width: 1000,
    read: (reading) => Math.floor(ofMinute(reading) / 1000),
  },
  second: { aliases: 'seconds s sec secs', width: SECOND, read: ({ wall }) => wall.getUTCSeconds() },
  minute: { aliases: 'minutes m min mins', width: MINUTE, read: ({ wall }) => wall.getUTCMinutes() },
  hour: { aliases: 'hours h hr hrs', width: HOUR, read: ({ wall }) => wall.getUTCHours() },
  day: { aliases: 'days d dayofmonth', width: DAY, read: ({ wall }) => wall.getUTCDate() },
  week: { aliases: 'weeks w weekofyear', width: WEEK, read: ({ wall }) => isoWeek(wall).week },
  month: { aliases: 'months mon mons', months: 1, read: ({ wall }) => wall.getUTCMonth() + 1 },
  quarter: { aliases: 'quarters', months: 3, read: ({ wall }) => Math.floor(wall.getUTCMonth() / 3) + 1 },
  year: { aliases: 'years y yr yrs', months: 12, read: ({ wall }) => wall.getUTCFullYear() },
  dayofweek: { aliases: 'dow weekday', read: ({ wall }) => wall.getUTCDay() },
  isodow: { aliases: 'isodow', read: ({ wall }) => isoWeekday(wall) },
  dayofyear: { aliases: 'doy', read: ({ wall }) => dayOfYear(wall) },
  isoyear: { aliases: 'isoyear', read: ({ wall }) => isoWeek(wall).year },
} satisfies Record<string, Part>;

function findPart(argument: Expression | undefined, functionName: string, unitsOnly: boolean): Part {
  const name = requireText(argument, `The first argument of ${functionName}`).toLowerCase();
  const parts = Object.entries<Part>(PARTS).filter(([, part]) => !unitsOnly || part.width || part.months);
  const found = parts.find(([key, { aliases }]) => key === name || aliases.split(' ').includes(name));
  if (found) return found[1];
  throw new UsageError(`${functionName} does not know '${name}'. Use one of: ${parts.map(([key]) => key).join(', ')}.`);
}

/** Drops all that is finer than a part. */
function decidedBy(part: Part, time: Expression): Expression {
  return floorTime(time, Math.min(part.width ?? DAY, DAY));
}

function onClock(
  parameters: readonly ValueType[],
  returns: ValueType,
  prepare: (clock: Clock, args: readonly Expression[]) => Implementation,
): ComputedOverload {
  return { parameters, returns, prepare: (_settings, args, clock) => prepare(clock, args) };
}

function reader(returns: ValueType, part: Part, read: (reading: Reading) => Value = part.read): PlannedOverload {
  return {
    ...onClock(['time'], returns, (clock) => (time: Integer) => read(clock.read(time))),
    plan: ([time], compute) => compute(decidedBy(part, time as Expression)),
  };
}

const microsecondsOf = (value: Expression) => operation('retype', 'integer', value);

function epoch(value: Expression): Expression {
  return operation('divide', 'float', operation('convert', 'float', microsecondsOf(value)), constant(SECOND, 'float'));
}

/** To the nearest millisecond, as DuckDB has it. */
function epochMilliseconds(time: Expression): Expression {
  const value = microsecondsOf(time);
  const half = choice([{ when: operation('less', 'boolean', value, integer(0)), result: integer(-500) }], integer(500));
  return operation('quotient', 'integer', operation('add', 'integer', value, half), integer(1000));
}

function scaledToTime(count: Expression, unit: number): Expression {
  return operation('retype', 'time', operation('multiply', 'integer', count, integer(unit)));
}

function secondsToTime(seconds: Integer): Integer {
  const time = inRange(Number(seconds)) * SECOND;
  const rounded = Math.sign(time) * Math.round(Math.abs(time));
  return Number.isSafeInteger(rounded) ? rounded : BigInt(rounded);
}

const datePart: PlannedOverload = {
  ...onClock(['text', 'time'], 'integer', (clock, [name]) => {
    const { read } = findPart(name, 'date_part', false);
    return (_name: string, time: Integer) => read(clock.read(time));
  }),
  plan(args, compute) {
    const [name, time] = args as [Expression, Expression];
    if (requireText(name, 'The first argument of date_part').toLowerCase() === 'epoch') return epoch(time);
    return compute(name, decidedBy(findPart(name, 'date_part', false), time));
  },
};

/** Buckets of whole months count from January 2000. */
function startOfMonths(clock: Clock, months: number, time: Integer): Integer {
  const sinceOrigin = monthsSinceYearZero(clock.read(time).wall) - 2000 * 12;
  const start = startOfDay(2000, 1 + sinceOrigin - modulo(sinceOrigin, months), 1);
  clock.noteStart(start);
  return clock.instant(start);
}

const dateTrunc: PlannedOverload = {
  ...onClock(['text', 'time'], 'time', (clock, [name]) => {
    const { months = 1 } = findPart(name, 'date_trunc', true);
    return (_name: string, time: Integer) => startOfMonths(clock, months, time);
  }),
  plan(args, compute) {
    const [name, time] = args as [Expression, Expression];
    const { width } = findPart(name, 'date_trunc', true);
    return width ? floorTime(time, width) : compute(name, floorTime(time, DAY));
  },
};

function positiveConstant(width: Expression | undefined): number {
  if (width?.kind === 'constant' && Number(width.value) > 0) return Number(width.value);
  throw new UsageError("The width of time_bucket must be a constant above zero, such as INTERVAL '5 minutes'.");
}

const monthBucket: PlannedOverload = {
  ...onClock(
    ['integer', 'time'],
    'time',
    (clock) => (months: Integer, time: Integer) => startOfMonths(clock, Number(months), time),
  ),
  plan: ([months, time], compute) => compute(integer(positiveConstant(months)), floorTime(time as Expression, DAY)),
};

function originConstant(origin: Expression): number {
  if (origin.kind === 'constant' && origin.value !== null) return Number(origin.value);
  throw new UsageError('The origin or offset of time_bucket must be a constant.');
}

function wallClockOf(origin: Expression, zone: Zone): number {
  if (origin.kind === 'operation' && origin.operation === 'onClock')
    return originConstant(origin.args[0] as Expression);
  const instant = originConstant(origin);
  return instant + zone.offsetAt(splitTime(instant)[0]) * SECOND;
}

const timeBuckets = [
  expanded(['interval', 'time'], 'time', ([width, time]) => floorTime(time, positiveConstant(width))),
  expanded(['interval', 'time', 'interval'], 'time', ([width, time, offset]) =>
    floorTime(time, positiveConstant(width), BUCKET_ORIGIN + originConstant(offset)),
  ),
  expanded(['interval', 'time', 'time'], 'time', ([width, time, origin], { clock }) =>
    floorTime(time, positiveConstant(width), wallClockOf(origin, new Zone(clock.zone))),
  ),
];

/** Counts the boundaries between two times. Weeks are the exception, as in DuckDB: whole runs of seven days. */
const dateDiff: PlannedOverload = {
  ...onClock(['text', 'time', 'time'], 'integer', (clock, [name]) => {
    const { months, width = DAY } = findPart(name, 'date_diff', true);
    const count = (time: Integer) => {
      const { wall } = clock.read(time);
      return months ? Math.floor(monthsSinceYearZero(wall) / months) : daysSince1970(wall);
    };
    return (_name: string, start: Integer, end: Integer) => Math.trunc((count(end) - count(start)) / (width / DAY)) + 0;
  }),
  plan(args, compute) {
    const unit = findPart(args[0], 'date_diff', true);
    const [start, end] = args.slice(1).map((time) => decidedBy(unit, time)) as [Expression, Expression];
    if (!unit.width || unit.width >= DAY) return compute(args[0] as Expression, start, end);
    const span = operation('subtract', 'integer', microsecondsOf(end), microsecondsOf(start));
    return operation('quotient', 'integer', span, integer(unit.width));
  },
};

/** The same time of day in another month, on that month's last day if it is too short. */
function addMonths(clock: Clock, time: Integer, months: Integer): Integer {
  if (months === 0) return time;
  const { wall, microseconds } = clock.read(time);
  const [year, month] = [wall.getUTCFullYear(), wall.getUTCMonth() + 1 + Number(months)];
  const day = startOfDay(year, month, Math.min(wall.getUTCDate(), daysInMonth(year, month)));
  return clock.instant(day + modulo(wall.getTime() / 1000, SECONDS_PER_DAY), microseconds);
}

/** The same time of day on another day. Of a time that comes twice, DuckDB takes the one with the starting offset. */
function addDays(clock: Clock, time: Integer, days: Integer): Integer {
  const { wall, microseconds, offset } = clock.read(time);
  const target = inRange(wall.getTime() / 1000 + Number(days) * SECONDS_PER_DAY);
  const sameOffset = joinTime(target - offset, microseconds);
  return clock.read(sameOffset).offset === offset ? sameOffset : clock.instant(target, microseconds);
}

export const timeFunctions: Family = {
  ...Object.fromEntries(Object.entries<Part>(PARTS).map(([name, part]) => [name, [reader('integer', part)]])),
  dayname: [reader('text', PARTS.day, ({ wall }) => WEEKDAY_NAMES[wall.getUTCDay()] as string)],
  monthname: [reader('text', PARTS.day, ({ wall }) => MONTH_NAMES[wall.getUTCMonth()] as string)],
  date_part: [datePart],
  date_trunc: [dateTrunc],
  date_diff: [dateDiff],
  datediff: [dateDiff],
  time_bucket: timeBuckets,
  month_bucket: [monthBucket],
  epoch: [
    expanded(['time'], 'float', ([time]) => epoch(time)),
    expanded(['interval'], 'float', ([span]) => epoch(span)),
  ],
  epoch_ms: [
    expanded(['integer'], 'time', ([count]) => scaledToTime(count, 1000)),
    expanded(['time'], 'integer', ([time]) => epochMilliseconds(time)),
  ],
  to_timestamp: [
    expanded(['integer'], 'time', ([count]) => scaledToTime(count, SECOND)),
    computed(['float'], 'time', secondsToTime),
  ],
  now: [expanded([], 'time', (_args, { now }) => constant(now, 'time'))],
  date_of: [reader('date', PARTS.day, ({ wall }) => daysSince1970(wall))],
  start_of: [onClock(['date'], 'time', (clock) => (days: Integer) => clock.instant(Number(days) * SECONDS_PER_DAY))],
  add_months: [
    onClock(['time', 'integer'], 'time', (clock) => (time: Integer, months: Integer) => addMonths(clock, time, months)),
  ],
  add_days: [
    onClock(['time', 'integer'], 'time', (clock) => (time: Integer, days: Integer) => addDays(clock, time, days)),
  ],
};
