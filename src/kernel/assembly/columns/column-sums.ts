// Adds up a table's column as a spreadsheet shows its numbers, to tell whether a last row holds the totals.

import { byteAt, COLON, COMMA, DASH, DOT, isDigit, isLetter, SLASH, ZERO } from '../base/ascii';
import { Column, cellAt, endOf, floatOf, NULL, startOf } from '../base/cells';
import { readDecimal } from '../base/read-number';

const OPEN_PARENTHESIS: u32 = 0x28;

/** Whether a point or a comma marks the decimals cannot be told from one cell, so there is a sum for each. */
@unmanaged
class Sums {
  count: f64;
  byPoint: f64;
  /** The most decimals of any number. */
  pointPlaces: f64;
  byComma: f64;
  commaPlaces: f64;
}

/** Text is passed over. Signs of currency, per cent and grouping are too, and parentheses mean minus. */
export function addToSums(sums: usize, column: Column, rows: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    if (cell !== NULL && !isLetter(byteAt(startOf(cell))))
      addNumber(changetype<Sums>(sums), startOf(cell), endOf(cell));
  }
}

// @inline
function addNumber(sums: Sums, start: usize, end: usize): void {
  let whole: u64 = 0;
  let at = start;
  for (; at < end && isDigit(byteAt(at)); at++) whole = whole * 10 + <u64>(byteAt(at) - ZERO);
  if (at === end && end - start - 1 < 18) add(sums, <f64>(<i64>whole), <f64>(<i64>whole));
  else if (at === start || byteAt(at) !== DASH) addSpelled(sums, start, end);
}

// @inline
function add(sums: Sums, byPoint: f64, byComma: f64): void {
  sums.count += 1;
  sums.byPoint += byPoint;
  sums.byComma += byComma;
}

function addSpelled(sums: Sums, start: usize, end: usize): void {
  let value: f64 = 0;
  let sign: f64 = 1;
  let digits = 0;
  let point = -1;
  let comma = -1;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (isDigit(byte)) {
      value = value * 10 + <f64>(byte - ZERO);
      digits++;
    } else if (byte === DOT) {
      point = digits;
    } else if (byte === COMMA) {
      comma = digits;
    } else if (digits === 0 && (byte === DASH || byte === OPEN_PARENTHESIS)) {
      sign = -1;
    } else if (isLetter(byte) || byte === DASH || byte === COLON || byte === SLASH) {
      const withExponent = isLetter(byte) ? readDecimal(start, end) : NULL;
      if (withExponent !== NULL) add(sums, floatOf(withExponent), floatOf(withExponent));
      return;
    }
  }
  if (digits === 0) return;
  const pointPlaces = point < 0 ? 0 : digits - point;
  const commaPlaces = comma < 0 ? 0 : digits - comma;
  add(sums, shifted(sign * value, pointPlaces), shifted(sign * value, commaPlaces));
  sums.pointPlaces = max(sums.pointPlaces, <f64>pointPlaces);
  sums.commaPlaces = max(sums.commaPlaces, <f64>commaPlaces);
}

// @inline
function shifted(value: f64, places: i32): f64 {
  let power: f64 = 1;
  for (let left = places; left > 0; left--) power *= 10;
  return value / power;
}
