// How values change type, whether a query asks with CAST or an operator needs it.

import { UsageError } from '../../base/errors.ts';
import { constantText } from '../../functions/family.ts';
import { call } from '../../functions/table.ts';
import { readTimeText } from '../../kernel/time-text.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isNumeric, isText, type ValueType } from '../../plan/values.ts';
import { DAY, narrow, SECONDS_PER_DAY, splitTime } from '../../time/calendar.ts';
import { parseSpan, type Span } from '../parse/interval-text.ts';
import { numberConstant } from '../parse/number-literal.ts';
import { quote } from '../parse/place.ts';
import { isNull, isNullConstant, retype, variadic } from './build.ts';

const DESCRIPTIONS: Record<ValueType, string> = {
  boolean: 'a boolean',
  integer: 'an integer',
  float: 'a number',
  number: 'a number',
  text: 'text',
  loose: 'text',
  time: 'a time',
  date: 'a date',
  interval: 'an interval',
};

export function describe(type: ValueType): string {
  return DESCRIPTIONS[type];
}

export function wholeConstant(value: number | bigint, type: ValueType): Expression {
  return constant(narrow(BigInt(value)), type);
}

function spanConstant({ months, days, microseconds }: Span): Expression {
  if (months !== 0) failOnMonths();
  const length = days * DAY + microseconds;
  if (!Number.isSafeInteger(length)) throw new UsageError('An interval may be 285 years long at most.');
  return constant(length, 'interval');
}

export function failOnMonths(): never {
  throw new UsageError('Months and years have no fixed length: add them to a time, or use them in time_bucket.');
}

/** A text literal as a constant of another type, if it reads as one. A number keeps the type of its own digits. */
export function readLiteral(text: string, type: ValueType): Expression | undefined {
  if (isNumeric(type)) return numberConstant(text);
  if (type === 'interval') {
    const span = parseSpan(text);
    return span && spanConstant(span);
  }
  const time = readTimeText(text);
  if (time === undefined) return undefined;
  if (type === 'date') return constant(Math.floor(splitTime(time.micros)[0] / SECONDS_PER_DAY), type);
  const written = wholeConstant(time.micros, type);
  return time.isInstant ? written : operation('onClock', type, written);
}

/** Converts a value. One that does not convert fails the run, or becomes NULL where `lenient` is set. */
export function convert(value: Expression, type: ValueType, settings: Settings, lenient = false): Expression {
  const from = value.type;
  if (from === type) return value;
  if (isNullConstant(value)) return constant(null, type);
  if (isText(type)) return retype(isText(from) ? value : operation('print', 'text', value), type);
  if (isText(from)) return convertText(retype(value, 'text'), type, settings, lenient);
  if (isNumeric(from) && isNumeric(type)) {
    if (value.kind !== 'constant' || type === 'integer') return inKernel(value, type, lenient);
    if (type === 'float') return constant(Number(value.value), type);
    // As a constant, 2.0 could not be told from 2.
    return from === 'integer' ? constant(value.value, type) : inKernel(value, type, lenient);
  }
  if (isNumeric(from) && type === 'boolean') return operation('notEqual', type, value, constant(0, from));
  if (from === 'boolean' && isNumeric(type)) return convert(retype(value, 'integer'), type, settings);
  if (from === 'date' && type === 'time') return call('start_of', value);
  if (from === 'time' && type === 'date') return call('date_of', value);
  let hint = '';
  if (from === 'time' && isNumeric(type)) hint = ' epoch(x) gives its seconds since 1970.';
  if (isNumeric(from) && type === 'time') hint = ' to_timestamp(x) reads seconds since 1970.';
  throw new UsageError(`Cannot use ${describe(from)} as ${describe(type)}.${hint}`);
}

function inKernel(value: Expression, type: ValueType, lenient: boolean): Expression {
  return operation(lenient ? 'tryConvert' : 'convert', type, value);
}

function convertText(value: Expression, type: ValueType, settings: Settings, lenient: boolean): Expression {
  if (type === 'boolean') return lenient ? call('boolean_of', value) : strictBoolean(value);
  const text = constantText(value);
  if (text === undefined) {
    if (type === 'interval')
      throw new UsageError("Only a literal converts to an interval. Try x * INTERVAL '1 second'.");
    if (type === 'date') return call('date_of', inKernel(value, 'time', lenient));
    return inKernel(value, type, lenient);
  }
  const read = readLiteral(text, type);
  if (read === undefined) {
    if (lenient) return constant(null, type);
    throw new UsageError(`${quote(text, "'")} is used as ${describe(type)} but is not one.${literalHint(type)}`);
  }
  // Text rounds to an integer in another way than a float does.
  return type === 'integer' && read.type === 'float' ? inKernel(value, type, lenient) : convert(read, type, settings);
}

function literalHint(type: ValueType): string {
  if (isNumeric(type)) return ' To work on text, write CAST(x AS VARCHAR).';
  return type === 'interval' ? " Write it as '90 minutes'." : " Write it as '2024-03-05' or '2024-03-05 10:30:00'.";
}

function strictBoolean(text: Expression): Expression {
  const read = call('boolean_of', text);
  const isNot = (blank: string) => operation('notEqual', 'boolean', text, constant(blank, 'text'));
  const unreadable = variadic('and', [isNull(read), isNot(''), isNot('-')]);
  const message = call('concat_operator', constant('Not true or false (TRY_CAST gives NULL): ', 'text'), text);
  return choice([{ when: unreadable, result: call('error', message) }], read);
}
