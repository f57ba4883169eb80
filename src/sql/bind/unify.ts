// Brings values that meet, as in a comparison or the branches of a CASE, to one type.

import { UsageError } from '../../base/errors.ts';
import { constantText } from '../../functions/family.ts';
import type { Expression } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isNumeric, isText, type ValueType } from '../../plan/values.ts';
import { numberConstant } from '../parse/number-literal.ts';
import { isNullConstant } from './build.ts';
import { convert, describe } from './convert.ts';

/** Types that mix. The later one of two holds both. */
const WIDENINGS: readonly (readonly ValueType[])[] = [
  ['boolean', 'integer', 'number', 'float'],
  ['date', 'time'],
  ['interval'],
];

export function unify<Values extends readonly Expression[]>(values: Values, settings: Settings): Values {
  return convertAll(values, commonType(values), settings);
}

/** As `unify`, for values that are compared: a loose value beside text is text. */
export function comparable<Values extends readonly Expression[]>(values: Values, settings: Settings): Values {
  const known = values.filter((value) => !isNullConstant(value));
  const isPlainText = known.every(({ type }) => isText(type)) && known.some(({ type }) => type === 'text');
  return isPlainText ? convertAll(values, 'text', settings) : unify(values, settings);
}

function convertAll<Values extends readonly Expression[]>(values: Values, type: ValueType, settings: Settings): Values {
  return values.map((value) => convert(value, type, settings)) as readonly Expression[] as Values;
}

export function commonType(values: readonly Expression[]): ValueType {
  const typed = values.filter(({ type }) => !isText(type));
  const texts = values.filter((value) => isText(value.type) && !isNullConstant(value));
  if (typed.length === 0) {
    const variable = texts.filter(({ kind }) => kind !== 'constant');
    return variable.length > 0 && variable.every(({ type }) => type === 'loose') ? 'loose' : 'text';
  }
  const type = typed.map((value) => value.type).reduce(wider);
  return texts.map((text) => typeBeside(text, type)).reduce(wider, type);
}

/** What text becomes beside a value of another type. */
function typeBeside(text: Expression, type: ValueType): ValueType {
  const literal = constantText(text);
  if (isNumeric(type)) return literal === undefined ? 'number' : (numberConstant(literal)?.type ?? type);
  return type === 'date' && literal === undefined ? 'time' : type;
}

function wider(one: ValueType, other: ValueType): ValueType {
  const order = WIDENINGS.find((types) => types.includes(one) && types.includes(other));
  if (order === undefined) throw new UsageError(`Cannot mix ${describe(one)} with ${describe(other)}.`);
  return order.indexOf(one) > order.indexOf(other) ? one : other;
}
