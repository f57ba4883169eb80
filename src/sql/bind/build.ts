// Small builders of expressions, for arguments whose types already agree.

import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { ValueType } from '../../plan/values.ts';

/** A NULL constant fits any type, so its own does not matter. */
export const NULL = constant(null, 'text');

export function isNullConstant(expression: Expression): boolean {
  return expression.kind === 'constant' && expression.value === null;
}

/** The value of a numeric constant. */
export function literalNumber(expression: Expression): number | undefined {
  return expression.kind === 'constant' && typeof expression.value === 'number' ? expression.value : undefined;
}

export function not(condition: Expression): Expression {
  return operation('not', 'boolean', condition);
}

export function isNull(value: Expression): Expression {
  return operation('isNull', 'boolean', value);
}

/** An operation on one or more arguments of one type. The list may be too long to spread into a call. */
export function variadic(name: 'and' | 'or' | 'coalesce', args: readonly Expression[]): Expression {
  const first = args[0] as Expression;
  return args.length === 1 ? first : { kind: 'operation', operation: name, args, type: first.type };
}

export function onlyIf(when: Expression, result: Expression): Expression {
  return choice([{ when, result }], constant(null, result.type));
}

export function nullIf(when: Expression, otherwise: Expression): Expression {
  return choice([{ when, result: constant(null, otherwise.type) }], otherwise);
}

/** Empty text and `-` count as NULL wherever loose values are put in order. Other types pass. */
export function blankAsNull(value: Expression): Expression {
  return value.type === 'loose' ? operation('blankAsNull', 'loose', value) : value;
}

export function retype(value: Expression, type: ValueType): Expression {
  if (value.type === type) return value;
  if (value.kind !== 'constant') return operation('retype', type, value);
  return constant(typeof value.value === 'boolean' ? Number(value.value) : value.value, type);
}
