import { UsageError } from '../../base/errors.ts';
import { constantText } from '../../functions/family.ts';
import { call } from '../../functions/table.ts';
import { constant, type Expression, type Operation, operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isNumeric, isText } from '../../plan/values.ts';
import { numberConstant } from '../parse/number-literal.ts';
import type { Comparison } from '../parse/syntax.ts';
import { isNull, isNullConstant, retype, variadic } from './build.ts';
import { convert, readLiteral } from './convert.ts';
import { comparable } from './unify.ts';

const COMPARISONS: Record<Comparison, Operation> = {
  '=': 'equal',
  '<>': 'notEqual',
  '<': 'less',
  '<=': 'lessOrEqual',
  '>': 'greater',
  '>=': 'greaterOrEqual',
};

/** Up to here, comparing with each constant in the kernel beats looking each distinct value up in a set. */
const SHORT_LIST = 32;

export function compare(operator: Comparison, left: Expression, right: Expression, settings: Settings): Expression {
  const needsOrder = operator !== '=' && operator !== '<>';
  const typed = (value: Expression, other: Expression) =>
    needsOrder && other.type === 'loose' ? (timeLiteral(value) ?? value) : value;
  return comparison(operator, ...comparable([typed(left, right), typed(right, left)] as const, settings));
}

/** A quoted date or time as a time. Quoted digits stay text, though a column of them could be read as times. */
function timeLiteral(value: Expression): Expression | undefined {
  const text = constantText(value);
  return text === undefined || numberConstant(text) ? undefined : readLiteral(text, 'time');
}

/** For two values of one type. */
function comparison(operator: Comparison, one: Expression, other: Expression): Expression {
  if (one.type !== 'loose') return operation(COMPARISONS[operator], 'boolean', one, other);
  const sign = operation(
    operator === '=' || operator === '<>' ? 'compareByValue' : 'orderByValue',
    'integer',
    one,
    other,
  );
  return comparison(operator, sign, constant(0, 'integer'));
}

/** IS NOT DISTINCT FROM. */
export function same(left: Expression, right: Expression, settings: Settings): Expression {
  const [one, other] = comparable([left, right] as const, settings);
  const bothNull = variadic('and', [isNull(one), isNull(other)]);
  return variadic('coalesce', [comparison('=', one, other), bothNull]);
}

export function isIn(operand: Expression, list: readonly Expression[], settings: Settings): Expression {
  const [value, ...items] = comparable([operand, ...list] as const, settings);
  // A quoted item does not make text of the loose ones beside it.
  const equal = (item: Expression, at: number) =>
    operand.type === 'loose' && list[at]?.type === 'loose' && isText(value.type)
      ? comparison('=', operand, list[at])
      : comparison('=', value, item);
  const members = items.flatMap((item) => (item.kind === 'constant' && item.value !== null ? String(item.value) : []));
  if (members.length <= SHORT_LIST || value.type === 'boolean') return variadic('or', items.map(equal));
  const subject = isText(value.type) || isNumeric(value.type) ? value : retype(value, 'integer');
  const others = items.flatMap((item, at) => (item.kind !== 'constant' || isNullConstant(item) ? equal(item, at) : []));
  return variadic('or', [call('$in_list', subject, constant(JSON.stringify(members), 'text')), ...others]);
}

/** LIKE or ILIKE, of a value, a pattern and perhaps an escape character. */
export function like(kind: 'like' | 'ilike', args: readonly Expression[], settings: Settings): Expression {
  const texts = args.map((argument) => convert(argument, 'text', settings));
  const [pattern, escapeWith] = texts.slice(1).map(constantText);
  const known = pattern !== undefined && (texts.length === 2 || escapeWith !== undefined);
  const rewritten = known ? withBackslashes(pattern, escapeWith ?? '') : undefined;
  if (rewritten === undefined || (kind === 'ilike' && /\P{ASCII}/u.test(rewritten))) {
    return call(`${kind}_pattern`, ...texts);
  }
  return operation(
    kind === 'like' ? 'like' : 'likeAnyCase',
    'boolean',
    texts[0] as Expression,
    constant(rewritten, 'text'),
  );
}

/** In SQL a backslash is a plain character, and the escape is whichever the query names. */
function withBackslashes(pattern: string, escapeWith: string): string {
  if ([...escapeWith].length > 1) throw new UsageError('ESCAPE takes one character.');
  let rewritten = '';
  let escaped = false;
  for (const character of pattern) {
    const escapes: boolean = !escaped && character === escapeWith;
    const special = character === '\\' || (escaped && '%_'.includes(character));
    if (!escapes) rewritten += special ? `\\${character}` : character;
    escaped = escapes;
  }
  if (escaped) throw new UsageError('A pattern cannot end with its escape character.');
  return rewritten;
}
