// Number functions. Outside its domain a function gives NaN or an infinity, as in DuckDB.

import { RunError } from '../base/errors.ts';
import { type Operation, operation } from '../plan/expression.ts';
import type { ValueType } from '../plan/values.ts';
import { type Integer, narrow } from '../time/calendar.ts';
import type { Overload } from './definition.ts';
import { computed, expanded, type Family, inKernel } from './family.ts';

function checked(value: bigint, name: string): Integer {
  if (BigInt.asIntN(64, value) !== value)
    throw new RunError(`The result of ${name} does not fit in 64 bits. Cast its argument to DOUBLE.`);
  return narrow(value);
}

/** A `number` result is an integer only if it is given as a `bigint`, and sums of integers must stay exact. */
function keepingIntegers(
  parameters: ValueType[],
  implementation: (first: Integer, second: Integer) => Integer | null,
): Overload {
  return computed(parameters, 'number', (first: Integer, second: Integer) => {
    const result = implementation(first, second);
    return Number.isSafeInteger(result) ? BigInt(result as number) : result;
  });
}

function abs(value: Integer): Integer {
  return typeof value === 'number' ? Math.abs(value) : checked(value < 0 ? -value : value, 'abs');
}

function roundHalfAway(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value));
}

/** `10 ** n` is not always the nearest float. */
function powerOfTen(exponent: number): number {
  return Number(`1e${Math.min(exponent, 400)}`);
}

/** Rounds to a number of decimal places, which may be negative. `carries` is whether half a unit rounds up. */
function toPlaces(name: string, whole: (value: number) => number, carries: boolean): Overload[] {
  const ofFloat = (value: number, places: Integer = 0) => {
    const scale = powerOfTen(Math.abs(Number(places)));
    const result = places < 0 ? whole(value / scale) * scale : whole(value * scale) / scale;
    if (Number.isFinite(result)) return result;
    return places < 0 && Number.isFinite(value) ? 0 : value;
  };
  const ofInteger = (value: Integer, places: Integer = 0) => {
    if (places >= 0) return value;
    const unit = 10n ** BigInt(Math.min(-Number(places), 20));
    const half = carries ? (value < 0 ? -unit : unit) / 2n : 0n;
    return checked(((BigInt(value) + half) / unit) * unit, name);
  };
  const ofNumber = (value: Integer, places: Integer = 0) =>
    typeof value === 'bigint' || Number.isSafeInteger(value) ? ofInteger(value, places) : ofFloat(value, places);
  return [
    expanded(['integer'], 'integer', ([value]) => value),
    computed(['float'], 'float', ofFloat),
    keepingIntegers(['number'], ofNumber),
    computed(['integer', 'integer'], 'integer', ofInteger),
    computed(['float', 'integer'], 'float', ofFloat),
    keepingIntegers(['number', 'integer'], ofNumber),
  ];
}

const unary = (name: Operation) => inKernel(name, ['float'], 'float');

function toWhole(ofFloat: Operation, whole: (value: number) => number): Overload[] {
  return [
    expanded(['integer'], 'float', ([value]) => operation('convert', 'float', value)),
    unary(ofFloat),
    keepingIntegers(['number'], (value: Integer) => (typeof value === 'bigint' ? value : whole(value))),
  ];
}

function sign(value: Integer): number {
  return Number(value > 0) - Number(value < 0);
}

/** JavaScript gives NaN for 1 to an infinite power, where C gives 1. */
function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Number.POSITIVE_INFINITY) ? 1 : base ** exponent;
}

function remainder(dividend: Integer, divisor: Integer): Integer | null {
  if (divisor === 0) return null;
  const exact = [dividend, divisor].every((value) => typeof value === 'bigint' || Number.isSafeInteger(value));
  return exact ? narrow(BigInt(dividend) % BigInt(divisor)) : Number(dividend) % Number(divisor);
}

const NUMERIC = ['integer', 'float', 'number'] as const;
const binary = (implementation: (left: number, right: number) => number) =>
  computed(['float', 'float'], 'float', implementation);

export const numberFunctions: Family = {
  abs: [computed(['integer'], 'integer', abs), computed(['float'], 'float', abs), keepingIntegers(['number'], abs)],
  sign: NUMERIC.map((type) => computed([type], 'integer', sign)),
  round: toPlaces('round', roundHalfAway, true),
  trunc: toPlaces('trunc', Math.trunc, false),
  floor: toWhole('floor', Math.floor),
  ceil: toWhole('ceiling', Math.ceil),
  ceiling: toWhole('ceiling', Math.ceil),
  sqrt: [unary('squareRoot')],
  pow: [binary(power)],
  power: [binary(power)],
  exp: [unary('exponential')],
  ln: [unary('logarithm')],
  log: [unary('logarithm10'), binary((base, value) => Math.log10(value) / Math.log10(base))],
  log2: [unary('logarithm2')],
  log10: [unary('logarithm10')],
  fmod: [binary((dividend, divisor) => dividend % divisor), keepingIntegers(['number', 'number'], remainder)],
};
