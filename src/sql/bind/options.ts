// The options that hold SQL or stand for it: --where, --since, --until, --level and --partition-by.

import { UsageError } from '../../base/errors.ts';
import { integer } from '../../functions/family.ts';
import { floorTime } from '../../functions/floor-time.ts';
import { call } from '../../functions/table.ts';
import { constant, type Expression } from '../../plan/expression.ts';
import { RECORD_TIME } from '../../plan/schema.ts';
import type { Settings } from '../../plan/settings.ts';
import type { Column, ValueType } from '../../plan/values.ts';
import { DAY } from '../../time/calendar.ts';
import { parseSpan } from '../parse/interval-text.ts';
import { parseLoneExpression } from '../parse/parse-query.ts';
import { quote, type Source } from '../parse/place.ts';
import { Binder } from './binder.ts';
import { readLiteral, wholeConstant } from './convert.ts';
import { levelBound } from './levels.ts';
import { compare } from './predicates.ts';
import { Table } from './table.ts';

export interface PlanOptions {
  readonly settings: Settings;
  /** A condition on the log's records. */
  readonly where?: string;
  /** The first time to keep: a date, a time, `today`, `yesterday`, or a span back from now such as `24h`. */
  readonly since?: string;
  /** The first time to leave out. */
  readonly until?: string;
  /** The least level to keep, in any spelling. */
  readonly level?: string;
  /** An integer over the result's columns that picks a row's part file. */
  readonly partitionBy?: string;
}

const TIME_REMEDY = "Use --where on a column that holds one, as in strptime(day, '%d/%m/%Y') >= '2024-03-05'.";

/** One for each option, so that a record which one leaves out cannot fail the next. */
export function recordConditions(log: Table, { settings, where, since, until, level }: PlanOptions): Expression[] {
  const conditions: Expression[] = [];
  if (since !== undefined) conditions.push(timeBound('--since', since, log, settings));
  if (until !== undefined) conditions.push(timeBound('--until', until, log, settings));
  if (level !== undefined) conditions.push(levelBound(level, log, settings));
  if (where !== undefined) conditions.push(bindOption({ text: where, option: '--where' }, 'boolean', log, settings));
  return conditions;
}

export function partitionOf(
  columns: readonly Column[],
  { partitionBy, settings }: PlanOptions,
): Expression | undefined {
  if (partitionBy === undefined) return undefined;
  const result = new Table({ columns, extras: [], open: false });
  return bindOption({ text: partitionBy, option: '--partition-by' }, 'integer', result, settings);
}

function bindOption(source: Source, type: ValueType, table: Table, settings: Settings): Expression {
  const node = parseLoneExpression(source);
  const binder = new Binder(table, settings);
  return binder.perRow(
    binder.bindAs(type, node),
    node.place,
    'It looks at one row at a time, so it takes no aggregate.',
  );
}

/** The time that the option's text stands for. */
export function timeOfOption(option: '--since' | '--until', text: string, settings: Settings): Expression {
  const bound = readLiteral(text, 'time') ?? startOfNamedDay(text, settings) ?? backFromNow(text, settings);
  if (bound === undefined) {
    const forms =
      'a date (2024-03-05), a time (2024-03-05T10:30:00+01:00), today, yesterday or a span (30m, 24h, 7d, 2w)';
    throw new UsageError(`${option} takes ${forms}, not ${quote(text)}.`);
  }
  return bound;
}

function timeBound(option: '--since' | '--until', text: string, log: Table, settings: Settings): Expression {
  const bound = timeOfOption(option, text, settings);
  if (!log.schema.hasTime && !log.schema.open)
    throw new UsageError(`${option} needs a time, and this input has none. ${TIME_REMEDY}`);
  const time =
    log.find({ kind: 'name', parts: [RECORD_TIME], quoted: false }) ?? log.add({ name: RECORD_TIME, type: 'time' });
  return compare(option === '--since' ? '>=' : '<', time, bound, settings);
}

function startOfNamedDay(text: string, { now }: Settings): Expression | undefined {
  const daysBack = ['today', 'yesterday'].indexOf(text.trim().toLowerCase());
  return daysBack < 0 ? undefined : call('add_days', floorTime(constant(now, 'time'), DAY), integer(-daysBack));
}

function backFromNow(text: string, { now }: Settings): Expression | undefined {
  // `10:30` would be read as ten and a half hours, and `-1h` could be meant either way.
  const span = /[:+-]/.test(text) ? undefined : parseSpan(text.replace(/\sago\s*$/i, ''));
  if (span === undefined || span.months !== 0) return undefined;
  const length = span.days * DAY + span.microseconds;
  return Number.isSafeInteger(length) ? wholeConstant(now - length, 'time') : undefined;
}
