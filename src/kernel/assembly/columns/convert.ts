// Conversions among text, integers, floats, numbers and times.

import { byteAt, DASH, ZERO } from '../base/ascii';
import { Column, cellAt, endOf, floatCell, floatOf, NULL, setCell, startOf } from '../base/cells';
import { skipDigits } from '../base/digits';
import { newColumn, scratch } from '../base/memory';
import {
  floatOfNumber,
  integerOfNumber,
  isInteger64,
  NUMBER_BYTES,
  numberOfFloat,
  numberOfInteger,
} from '../base/numbers';
import { readDecimal, readInteger, skipSign } from '../base/read-number';
import { repeated, skipBlanks, trimEnd } from '../base/search';
import { FAULT_CONVERSION, FLOAT, INTEGER, NUMBER, TEXT, TIME } from '../codes';
import { fail } from '../host';
import { timeOfValue } from '../time/time-of-text';

/** Whether `readShortIntegers` last met a text that it could not read. */
let hasOthers = false;

/** A value that does not convert fails the run if `isStrict`, and is NULL otherwise. */
export function convert(from: i32, to: i32, isStrict: bool, column: Column, rows: usize): Column {
  const result = newColumn(rows);
  const numbers = to === NUMBER ? scratch(rows * NUMBER_BYTES) : 0;
  const readsDigits = from >= TEXT && to !== TIME;
  if (readsDigits) readShortIntegers(column, rows, result);
  if (readsDigits && to === INTEGER && !hasOthers) return result;
  for (let row: usize = 0; row < rows; row++) {
    const at = numbers + row * NUMBER_BYTES;
    const integer = readsDigits ? cellAt(result, row) : NULL;
    setCell(
      result,
      row,
      integer !== NULL ? ofInteger(integer, to, at) : convertOne(cellAt(column, row), from, to, isStrict, row, at),
    );
  }
  return result;
}

/** The values of texts that are all NULL or short runs of digits; else 0. */
export function asShortIntegers(column: Column, rows: usize): Column {
  const result = newColumn(rows);
  readShortIntegers(column, rows, result);
  return hasOthers ? 0 : result;
}

const PLACES_FROM_END = memory.data<u8>([7, 6, 5, 4, 3, 2, 1, 0, 7, 6, 5, 4, 3, 2, 1, 0], 16);

/** Reads the texts of one to eight digits, which most numbers in logs are, two at a time. The others give NULL. */
function readShortIntegers(column: usize, rows: usize, result: usize): void {
  const places = v128.load(PLACES_FROM_END);
  const zero = repeated(0);
  const nulls = i64x2.splat(NULL);
  let allFaults = zero;
  for (let row: usize = 0; row < rows; row += 2) {
    const one = cellAt(column, row);
    const other = cellAt(column, min(row + 1, rows - 1));
    const cells = i64x2.replace_lane(i64x2.splat(one), 1, other);
    const bytes = v128.load_lane<u64>(
      max<usize>(endOf(other), 8) - 8,
      v128.load64_zero(max<usize>(endOf(one), 8) - 8),
      1,
    );
    const lengths = i8x16.shuffle(cells, cells, 4, 4, 4, 4, 4, 4, 4, 4, 12, 12, 12, 12, 12, 12, 12, 12);
    const digits = v128.and(i8x16.sub(bytes, repeated(ZERO)), i8x16.gt_s(lengths, places));
    const wrongLengths = i64x2.shr_u(i64x2.add(i64x2.shr_u(cells, 32), repeated(0xff)), 3);
    const faults = v128.or(i8x16.sub_sat_u(digits, repeated(9)), wrongLengths);
    const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(10 * 256 + 1)), 8);
    const fours = i32x4.dot_i16x8_s(pairs, i32x4.splat(100 | (1 << 16)));
    const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), i32x4.splat(10_000 | (1 << 16)));
    v128.store(result + (row << 3), v128.bitselect(i64x2.extend_low_i32x4_u(eights), nulls, i64x2.eq(faults, zero)));
    allFaults = v128.or(allFaults, v128.andnot(faults, i64x2.eq(cells, nulls)));
  }
  hasOthers = v128.any_true(allFaults);
}

function convertOne(cell: i64, from: i32, to: i32, isStrict: bool, row: usize, at: usize): i64 {
  if (cell === NULL) return NULL;
  let converted = NULL;
  if (from >= TEXT) {
    const start = skipBlanks(startOf(cell), endOf(cell));
    const end = trimEnd(start, endOf(cell));
    if (start >= end || (start + 1 === end && byteAt(start) === DASH)) return NULL;
    converted = ofText(start, end, to, at);
  } else {
    converted = ofNumeric(cell, from, to, at);
  }
  if (isStrict && converted === NULL) fail(FAULT_CONVERSION, row);
  return converted;
}

// @inline
function ofInteger(value: i64, to: i32, at: usize): i64 {
  if (to === FLOAT) return floatCell(<f64>value);
  return to === NUMBER ? numberOfInteger(at, value) : value;
}

function ofFloat(value: f64, to: i32, at: usize): i64 {
  if (to === FLOAT) return floatCell(value);
  if (to === NUMBER) return numberOfFloat(at, value);
  return isInteger64(nearest(value)) ? <i64>nearest(value) : NULL;
}

// @inline
function ofNumeric(cell: i64, from: i32, to: i32, at: usize): i64 {
  if (from === FLOAT) return ofFloat(floatOf(cell), to, at);
  const integer = from === NUMBER ? integerOfNumber(cell) : cell;
  return integer === NULL ? ofFloat(floatOfNumber(cell), to, at) : ofInteger(integer, to, at);
}

// @inline
function ofText(start: usize, end: usize, to: i32, at: usize): i64 {
  if (to === TIME) return timeOfValue(start, end);
  const integer = readInteger(start, end);
  return integer === NULL ? ofDecimalText(start, end, to, at) : ofInteger(integer, to, at);
}

function ofDecimalText(start: usize, end: usize, to: i32, at: usize): i64 {
  const decimal = readDecimal(start, end);
  // An integer past 64 bits would lose digits unnoticed, unless a float is what was asked for.
  if (decimal === NULL || (to !== FLOAT && skipDigits(skipSign(start), end) === end)) return NULL;
  const value = floatOf(decimal);
  // Text rounds a half away from zero, and a float to the even integer, as in DuckDB.
  const isHalf = to === INTEGER && abs(value - trunc(value)) === 0.5;
  return ofFloat(isHalf ? value + copysign(0.5, value) : value, to, at);
}
