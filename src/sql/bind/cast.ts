import { nearest } from '../../base/nearest.ts';
import { constant, type Expression } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import type { ValueType } from '../../plan/values.ts';
import { fail, quote } from '../parse/place.ts';
import type { Cast, TypeName } from '../parse/syntax.ts';
import { callFunction } from './calls.ts';
import { convert } from './convert.ts';

const TYPE_NAMES: readonly (readonly [type: ValueType, names: string])[] = [
  ['integer', 'bigint integer int smallint tinyint hugeint long int2 int4 int8 int16 int32 int64 signed'],
  ['float', 'double float real float4 float8 decimal numeric'],
  ['text', 'varchar text string char'],
  ['boolean', 'boolean bool'],
  ['time', 'timestamp timestamptz datetime'],
  ['date', 'date'],
  ['interval', 'interval'],
];

const TYPES = new Map(TYPE_NAMES.flatMap(([type, names]) => names.split(' ').map((name) => [name, type] as const)));

const DEFAULT_DECIMAL_SCALE = 3;

export function cast({ operand, type: name, lenient }: Cast, value: Expression, settings: Settings): Expression {
  const type = typeNamed(name);
  // DuckDB takes 2.5 as a decimal, which rounds away from zero as text does.
  const decimal = type === 'integer' && operand.kind === 'number' && /^-?\d*\.\d*$/.test(operand.digits);
  // As in a column, these give NULL.
  const isBlank = operand.kind === 'literal' && (operand.value === '' || operand.value === '-');
  const result = convert(decimal ? constant(operand.digits, 'text') : value, type, settings, lenient || isBlank);
  if (name.name !== 'decimal' && name.name !== 'numeric') return result;
  const scale = name.sizes.length === 0 ? DEFAULT_DECIMAL_SCALE : (name.sizes[1] ?? 0);
  return callFunction('round', [result, constant(scale, 'integer')], settings);
}

function typeNamed({ name, place }: TypeName): ValueType {
  const type = TYPES.get(name);
  if (type !== undefined) return type;
  const meant = nearest(name, [...TYPES.keys()]);
  const hint = meant === undefined ? '' : ` Did you mean ${meant.toUpperCase()}?`;
  const types = 'BIGINT, DOUBLE, VARCHAR, BOOLEAN, TIMESTAMP, DATE and INTERVAL';
  return fail(place, `Unknown type ${quote(name)}.${hint} The types are ${types}.`);
}
