// Intervals as they are written. A value of type `interval` is a fixed length, but "1 month" and "1 day" are steps
// on the calendar, so they are kept apart until it is known whether they move a time.

import { UsageError } from '../../base/errors.ts';
import { call } from '../../functions/table.ts';
import { constant, type Expression, operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isText } from '../../plan/values.ts';
import { DAY } from '../../time/calendar.ts';
import { fixedOffset } from '../../time/zone.ts';
import { parseSpan, type Span, unitOf } from '../parse/interval-text.ts';
import type { Node } from '../parse/syntax.ts';
import { arithmetic, asNumber, negate } from './arithmetic.ts';
import { literalNumber, retype } from './build.ts';
import { callFunction } from './calls.ts';
import { convert, failOnMonths } from './convert.ts';

/** The integer count of each part that an interval has. */
export type Steps = readonly (readonly [part: keyof Span, count: Expression])[];

type Bind = (node: Node) => Expression;

/** The steps of an interval literal, or of a multiple of one. */
export function stepsOf(node: Node, bind: Bind, settings: Settings): Steps | undefined {
  switch (node.kind) {
    case 'interval': {
      const { part, size } = unitOf(node.unit) as { part: keyof Span; size: number };
      return scale([[part, wholeUnits(bind(node.amount), settings)]], constant(size, 'integer'), settings);
    }
    case 'cast':
      return node.type.name === 'interval' ? stepsOfText(node.operand) : undefined;
    case 'negate':
      return stepsOf(node.operand, bind, settings)?.map(([part, count]) => [part, negate(count, settings)]);
    case 'arithmetic': {
      if (node.operator !== '*') return undefined;
      const left = stepsOf(node.left, bind, settings);
      const steps = left ?? stepsOf(node.right, bind, settings);
      const factor = steps && bind(left ? node.right : node.left);
      return steps && factor?.type === 'integer' ? scale(steps, factor, settings) : undefined;
    }
    default:
      return undefined;
  }
}

/** The steps of a bare text such as `'1 hour'`. */
export function stepsOfText(node: Node): Steps | undefined {
  const span = node.kind === 'literal' && typeof node.value === 'string' ? parseSpan(node.value) : undefined;
  if (span === undefined) return undefined;
  const parts = (['months', 'days', 'microseconds'] as const).filter((part) => span[part] !== 0);
  return parts.map((part) => [part, constant(span[part], 'integer')]);
}

/** The steps as a value of type `interval`, in which a day is 24 hours. */
export function lengthOf(steps: Steps, settings: Settings): Expression {
  const lengths = steps.map(([part, count]) => {
    if (part === 'months') failOnMonths();
    return part === 'days' ? arithmetic('*', count, constant(DAY, 'integer'), settings) : count;
  });
  const [first = constant(0, 'integer'), ...rest] = lengths;
  return retype(
    rest.reduce((sum, length) => arithmetic('+', sum, length, settings), first),
    'interval',
  );
}

/** Moves a time or a date by the steps, on the run's wall clock. */
export function shift(value: Expression, operator: '+' | '-', steps: Steps, settings: Settings): Expression {
  if (value.type !== 'time' && value.type !== 'date' && !isText(value.type)) {
    return arithmetic(operator, value, lengthOf(steps, settings), settings);
  }
  const daysAreEqual = !settings.clock.sightings && fixedOffset(settings.clock.zone) !== undefined;
  let time = convert(value, 'time', settings);
  // As in DuckDB, hours go after months and days, unless any step moves back.
  const back = steps.some(([, count]) => (literalNumber(count) ?? 1) < 0 === (operator === '+'));
  const early = back ? steps.filter(([part]) => part === 'microseconds') : [];
  for (const [part, count] of new Set([...early, ...steps])) {
    if (part === 'microseconds' || (part === 'days' && daysAreEqual)) {
      time = arithmetic(operator, time, lengthOf([[part, count]], settings), settings);
    } else {
      time = call(`add_${part}`, time, operator === '+' ? count : negate(count, settings));
    }
  }
  return time;
}

/** `time_bucket` with a width in months, or nothing for any other width. */
export function monthBucket(steps: Steps, args: readonly Expression[], settings: Settings): Expression | undefined {
  const [part, months] = steps[0] ?? [];
  if (part !== 'months' || months === undefined) return undefined;
  if (steps.length > 1) throw new UsageError('A bucket of months cannot also have days or hours.');
  if (args.length !== 1) throw new UsageError('A bucket of months takes a time, and no origin or offset.');
  return callFunction('month_bucket', [months, ...args], settings);
}

function scale(steps: Steps, factor: Expression, settings: Settings): Steps {
  return steps.map(([part, count]) => [part, arithmetic('*', count, factor, settings)]);
}

// DuckDB drops the fraction of `INTERVAL 1.5 HOUR`; a silent hour would mislead, so a literal one is refused.
function wholeUnits(amount: Expression, settings: Settings): Expression {
  const number = asNumber(amount, settings);
  if (number.type === 'integer') return number;
  if (number.kind === 'constant') throw new UsageError("A fraction goes inside the quotes: INTERVAL '1.5 hours'.");
  return operation('convert', 'integer', callFunction('trunc', [number], settings));
}
