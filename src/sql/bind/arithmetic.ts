import { UsageError } from '../../base/errors.ts';
import { call } from '../../functions/table.ts';
import { constant, type Expression, operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isNumeric, isText, type ValueType } from '../../plan/values.ts';
import type { Arithmetic } from '../parse/syntax.ts';
import { isNullConstant, literalNumber, nullIf, retype } from './build.ts';
import { convert, describe, wholeConstant } from './convert.ts';
import { unify } from './unify.ts';

const OPERATIONS = { '+': 'add', '-': 'subtract', '*': 'multiply', '//': 'quotient', '%': 'remainder' } as const;

/** Operations on the counts that times, dates and intervals are held as, with the type of each result. */
const ON_COUNTS: Partial<Record<`${ValueType} ${Arithmetic} ${ValueType}`, ValueType>> = {
  'time + interval': 'time',
  'interval + time': 'time',
  'time - interval': 'time',
  'time - time': 'interval',
  'interval + interval': 'interval',
  'interval - interval': 'interval',
  'interval * integer': 'interval',
  'integer * interval': 'interval',
  'interval // integer': 'interval',
  'date + integer': 'date',
  'integer + date': 'date',
  'date - integer': 'date',
  'date - date': 'integer',
};

export function arithmetic(operator: Arithmetic, left: Expression, right: Expression, settings: Settings): Expression {
  const result = [left, right].every(({ type }) => isNumeric(type) || isText(type))
    ? onNumbers(operator, left, right, settings)
    : onTimes(operator, beside(left, operator, right, settings), beside(right, operator, left, settings), settings);
  if (result !== undefined) return result;
  throw new UsageError(`${operator} does not work on ${describe(left.type)} and ${describe(right.type)}.`);
}

export function negate(value: Expression, settings: Settings): Expression {
  return arithmetic('*', value, constant(-1, 'integer'), settings);
}

/** Text as the number that it holds. Other values pass. */
export function asNumber(value: Expression, settings: Settings): Expression {
  return isText(value.type) ? unify([value, constant(0, 'integer')] as const, settings)[0] : value;
}

function onNumbers(operator: Arithmetic, left: Expression, right: Expression, settings: Settings): Expression {
  if (operator === '/') {
    return operation('divide', 'float', convert(left, 'float', settings), convert(right, 'float', settings));
  }
  const [one, other] = unify([isText(right.type) ? asNumber(left, settings) : left, right] as const, settings);
  const { type } = one;
  if (type === 'integer') return onCounts(operator, one, other, type);
  if (operator === '%') return call('fmod', one, other);
  if (operator !== '//') return operation(OPERATIONS[operator], type, one, other);
  if (type === 'number') return call('$quotient', one, other);
  return nullIf(operation('equal', 'boolean', other, constant(0, type)), operation('divide', type, one, other));
}

/** Gives an operand the type that makes sense beside the other one. */
function beside(value: Expression, operator: Arithmetic, other: Expression, settings: Settings): Expression {
  const additive = operator === '+' || operator === '-';
  if (isNullConstant(value) && isText(value.type)) {
    return constant(null, additive && other.type !== 'date' ? 'interval' : 'integer');
  }
  if (!additive) return asNumber(value, settings);
  const nearTime = isText(other.type) || other.type === 'time' || other.type === 'interval';
  if (value.type === 'date' && nearTime && !isNullConstant(other)) return convert(value, 'time', settings);
  if (value.type === 'number' && other.type === 'date') return convert(value, 'integer', settings);
  return isText(value.type) && !isNumeric(other.type) ? convert(value, 'time', settings) : value;
}

function onTimes(
  operator: Arithmetic,
  left: Expression,
  right: Expression,
  settings: Settings,
): Expression | undefined {
  const exact = operator === '/' ? '//' : operator;
  const type = ON_COUNTS[`${left.type} ${exact} ${right.type}`];
  if (type !== undefined) return onCounts(exact, left, right, type);
  const [interval, factor] = operator === '*' && right.type === 'interval' ? [right, left] : [left, right];
  if (interval.type !== 'interval' || !isNumeric(factor.type) || (operator !== '*' && operator !== '/'))
    return undefined;
  const scaled = onNumbers(operator, convert(retype(interval, 'integer'), 'float', settings), factor, settings);
  return retype(convert(scaled, 'integer', settings), 'interval');
}

function onCounts(operator: keyof typeof OPERATIONS, left: Expression, right: Expression, type: ValueType): Expression {
  // Folded here, so that `60 * 5` serves where a function wants a constant.
  const [one, other] = [literalNumber(left), literalNumber(right)];
  if (one !== undefined && other !== undefined && operator !== '//' && operator !== '%') {
    const folded = { '+': one + other, '-': one - other, '*': one * other }[operator];
    if (Number.isSafeInteger(folded)) return wholeConstant(BigInt(folded), type);
  }
  return retype(operation(OPERATIONS[operator], 'integer', retype(left, 'integer'), retype(right, 'integer')), type);
}
