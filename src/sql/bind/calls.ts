// Calls of scalar functions: the few that take any type are written out here, and the rest come from the table.

import { UsageError } from '../../base/errors.ts';
import type { Overload } from '../../functions/definition.ts';
import { constantText } from '../../functions/family.ts';
import { functions } from '../../functions/table.ts';
import { choice, type Expression, operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isText, type ValueType } from '../../plan/values.ts';
import { blankAsNull, isNull, isNullConstant, nullIf, variadic } from './build.ts';
import { convert, readLiteral } from './convert.ts';
import { compare } from './predicates.ts';
import { unify } from './unify.ts';

/** Those past a form's `least` must not be read. */
type Arguments = readonly [Expression, Expression, Expression, ...Expression[]];

interface Form {
  readonly least: number;
  readonly most?: number;
  build(args: Arguments, settings: Settings): Expression;
}

const FORMS: Readonly<Record<string, Form>> = {
  coalesce: { least: 1, build: coalesce },
  ifnull: { least: 2, most: 2, build: coalesce },
  nullif: {
    least: 2,
    most: 2,
    build: ([value, other], settings) => nullIf(compare('=', value, other, settings), value),
  },
  if: { least: 3, most: 3, build: ifElse },
  greatest: { least: 1, build: (args, settings) => extreme('greater', unify(args, settings).map(blankAsNull)) },
  least: { least: 1, build: (args, settings) => extreme('less', unify(args, settings).map(blankAsNull)) },
};

const FROM_TEXT: readonly ValueType[] = ['text', 'loose', 'number', 'float', 'integer', 'time', 'date', 'boolean'];

/** What an argument may become unasked, best first. */
const CONVERSIONS: Record<ValueType, readonly ValueType[]> = {
  boolean: ['boolean'],
  integer: ['integer', 'number', 'float', 'text'],
  float: ['float', 'number'],
  number: ['number', 'float', 'integer', 'text'],
  text: FROM_TEXT,
  loose: FROM_TEXT,
  time: ['time'],
  date: ['date', 'time'],
  interval: ['interval'],
};

/** A literal that does not read as the parameter's type is the last resort, and then gives its own error. */
const UNREADABLE_COST = 100;

export function isFunction(name: string): boolean {
  return Object.hasOwn(FORMS, name) || (name in functions && !name.startsWith('$'));
}

export function functionNames(): string[] {
  return [...Object.keys(FORMS), ...Object.keys(functions).filter(isFunction)];
}

export function callFunction(name: string, given: readonly Expression[], settings: Settings): Expression {
  const form = FORMS[name];
  if (form !== undefined) {
    expectArguments(name, given.length, form.least, form.most ?? Number.POSITIVE_INFINITY);
    return form.build(given as Arguments, settings);
  }
  const printsAll = name === 'concat' || name === 'concat_ws';
  const values = printsAll ? given.map((value) => convert(value, 'text', settings)) : given;
  const overloads = functions[name] ?? [];
  const costs = overloads.map((overload) => costOfCall(overload, values));
  const least = Math.min(...costs);
  const position = costs.indexOf(least);
  const overload = overloads[position];
  if (overload === undefined || !Number.isFinite(least)) {
    const types = values.map(({ type }) => (isText(type) ? 'text' : type)).join(', ');
    throw new UsageError(`${name} cannot take (${types}). It takes ${overloads.map(signature).join(' or ')}.`);
  }
  const args = values.map((value, at) => convert(value, parameterAt(overload, at) as ValueType, settings));
  if ('expand' in overload) return overload.expand(args, settings);
  return { kind: 'call', name, overload: position, args, type: overload.returns };
}

export function expectArguments(name: string, count: number, least: number, most = least): void {
  if (count >= least && count <= most) return;
  const amount = `${most > least ? 'at least ' : ''}${least} argument${least === 1 ? '' : 's'}`;
  throw new UsageError(`${name} takes ${amount}, not ${count}.`);
}

function parameterAt({ parameters, rest }: Overload, position: number): ValueType | undefined {
  return parameters[position] ?? rest;
}

function signature({ parameters, rest }: Overload): string {
  return `(${(rest === undefined ? parameters : [...parameters, `${rest}…`]).join(', ')})`;
}

function costOfCall(overload: Overload, args: readonly Expression[]): number {
  if (args.length < overload.parameters.length) return Number.POSITIVE_INFINITY;
  return args.reduce((sum, value, at) => sum + costOfArgument(value, parameterAt(overload, at)), 0);
}

function costOfArgument(value: Expression, type: ValueType | undefined): number {
  if (type === undefined) return Number.POSITIVE_INFINITY;
  if (isNullConstant(value) && isText(value.type)) return 0;
  const text = constantText(value);
  const choices = text === undefined ? CONVERSIONS[value.type] : [...CONVERSIONS.text, 'interval'];
  const cost = choices.indexOf(type);
  if (cost < 0) return Number.POSITIVE_INFINITY;
  if (text === undefined || isText(type) || type === 'boolean') return cost;
  return readLiteral(text, type) === undefined ? UNREADABLE_COST : cost;
}

function coalesce(args: Arguments, settings: Settings): Expression {
  return variadic('coalesce', unify(args, settings));
}

function ifElse([condition, yes, no]: Arguments, settings: Settings): Expression {
  const [result, otherwise] = unify([yes, no] as const, settings);
  return choice([{ when: convert(condition, 'boolean', settings), result }], otherwise);
}

/** The best value that is not NULL, found as in a tournament so that a long list stays shallow. */
function extreme(beats: 'greater' | 'less', values: readonly Expression[]): Expression {
  if (values.length === 1) return values[0] as Expression;
  const one = extreme(beats, values.slice(0, values.length >> 1));
  const other = extreme(beats, values.slice(values.length >> 1));
  return choice([{ when: variadic('or', [isNull(one), operation(beats, 'boolean', other, one)]), result: other }], one);
}
