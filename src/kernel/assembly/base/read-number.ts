// Integers and decimals as text spells them.

import { readFloat } from '../host';
import { byteAt, DASH, DOT, LETTER_E, PLUS, ZERO } from './ascii';
import { floatCell, NULL } from './cells';
import { readUnsigned, skipDigits } from './digits';

// @inline
export function skipSign(at: usize): usize {
  return at + <usize>(byteAt(at) === DASH || byteAt(at) === PLUS);
}

/** An integer with an optional sign, or else NULL. */
// @inline
export function readInteger(start: usize, end: usize): i64 {
  const value = readUnsigned(skipSign(start), end);
  return byteAt(start) === DASH ? -value : value;
}

const EXACT_POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
]);

// The parts of the decimal that `findDecimal` last found. With no point, that is where the digits end.
export let decimalPoint: usize = 0;
export let decimalEnd: usize = 0;
export let decimalExponent: i64 = 0;

/** Whether a text is a number: digits with an optional sign, fraction and exponent. */
// @inline
export function findDecimal(start: usize, end: usize): bool {
  const first = skipSign(start);
  const point = skipDigits(first, end);
  const hasPoint = point < end && byteAt(point) === DOT;
  const last = hasPoint ? skipDigits(point + 1, end) : point;
  if (first >= end || last - first === <usize>hasPoint) return false;
  decimalPoint = point;
  decimalEnd = last;
  decimalExponent = last === end ? 0 : (byteAt(last) | 0x20) === LETTER_E ? readInteger(last + 1, end) : NULL;
  return decimalExponent !== NULL;
}

/** A decimal as a float's cell, or else NULL. */
export function readDecimal(start: usize, end: usize): i64 {
  if (!findDecimal(start, end)) return NULL;
  const first = skipSign(start);
  const point = decimalPoint;
  const last = decimalEnd;
  const digits = last - first - <usize>(point < last);
  if (last < end || digits > 15) return floatCell(readFloat(start, end));
  // Both the digits and the power of ten are exact as floats, so one division rounds correctly.
  let whole: i64 = 0;
  for (let at = first; at < last; at++) if (at !== point) whole = whole * 10 + <i64>(byteAt(at) - ZERO);
  const value = <f64>whole / load<f64>(EXACT_POWERS + (digits - (point - first)) * 8);
  return floatCell(byteAt(start) === DASH ? -value : value);
}

// @inline
export function continuesNumber(afterDigits: u32): bool {
  return afterDigits === DOT || (afterDigits | 0x20) === LETTER_E;
}

/** The end of a number as JSON spells it, or `start` where there is none. */
// @inline
export function skipJsonNumber(start: usize, end: usize): usize {
  const digitsEnd = skipDigits(start, end);
  return digitsEnd > start && !continuesNumber(byteAt(digitsEnd)) ? digitsEnd : skipDecimal(start, end);
}

function skipDecimal(start: usize, end: usize): usize {
  const first = start + <usize>(byteAt(start) === DASH);
  let at = skipDigits(first, end);
  if (at <= first) return start;
  if (at < end && byteAt(at) === DOT) {
    const fraction = at + 1;
    at = skipDigits(fraction, end);
    if (at <= fraction) return start;
  }
  if (at < end && (byteAt(at) | 0x20) === LETTER_E) {
    const exponent = skipSign(at + 1);
    at = skipDigits(exponent, end);
    if (at <= exponent) return start;
  }
  return at;
}
