// Arithmetic on columns. Integers never wrap: a result past 64 bits fails the run.

import { Column, cellAt, floatCell, floatOf, NULL, setCell } from '../base/cells';
import { newColumn, scratch } from '../base/memory';
import { floatOfNumber, integerOfNumber, NUMBER_BYTES, numberOfFloat, numberOfInteger } from '../base/numbers';
import { ADD, DIVIDE, FAULT_OVERFLOW, FLOAT, MULTIPLY, NUMBER, SUBTRACT } from '../codes';
import { fail } from '../host';

export function calculate(type: i32, operator: i32, left: Column, right: Column, rows: usize): Column {
  const result = newColumn(rows);
  const numbers = type === NUMBER ? scratch(rows * NUMBER_BYTES) : 0;
  for (let row: usize = 0; row < rows; row++) {
    const one = cellAt(left, row);
    const other = cellAt(right, row);
    let cell = NULL;
    if (one !== NULL && other !== NULL) {
      if (type === FLOAT) cell = floatCell(ofFloats(operator, floatOf(one), floatOf(other)));
      else if (type === NUMBER) cell = ofNumbers(operator, one, other, row, numbers + row * NUMBER_BYTES);
      else cell = ofIntegers(operator, one, other, row);
    }
    setCell(result, row, cell);
  }
  return result;
}

/** NULL where the sum is past 64 bits. */
// @inline
export function checkedSum(one: i64, other: i64): i64 {
  const sum = one + other;
  return ((sum ^ one) & (sum ^ other)) < 0 ? NULL : sum;
}

// @inline
function ofIntegers(operator: i32, one: i64, other: i64, row: usize): i64 {
  if (operator > MULTIPLY) return other === 0 ? NULL : operator === DIVIDE ? one / other : one % other;
  const value = operator === MULTIPLY ? checkedProduct(one, other) : checkedSum(one, operator === ADD ? other : -other);
  if (value === NULL) fail(FAULT_OVERFLOW, row);
  return value;
}

// @inline
function checkedProduct(one: i64, other: i64): i64 {
  const product = one * other;
  const isSmall = (abs(one) | abs(other)) >>> 31 === 0;
  return isSmall || one === 0 || (product !== NULL && product / one === other) ? product : NULL;
}

// @inline
function ofFloats(operator: i32, one: f64, other: f64): f64 {
  if (operator === ADD) return one + other;
  if (operator === SUBTRACT) return one - other;
  return operator === MULTIPLY ? one * other : one / other;
}

function ofNumbers(operator: i32, one: i64, other: i64, row: usize, at: usize): i64 {
  const left = integerOfNumber(one);
  const right = integerOfNumber(other);
  if (left !== NULL && right !== NULL) return numberOfInteger(at, ofIntegers(operator, left, right, row));
  return numberOfFloat(at, ofFloats(operator, floatOfNumber(one), floatOfNumber(other)));
}

/** The integers among numbers, with NULL for the others. A sum keeps the two kinds apart. */
export function integersAmong(numbers: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(numbers, row);
    setCell(result, row, cell === NULL ? NULL : integerOfNumber(cell));
  }
  return result;
}

/** The numbers that are not among the integers, as floats; 0 for a column with none. */
export function floatsAmong(numbers: Column, integers: Column, rows: usize): Column {
  let first: usize = 0;
  while (first < rows && (cellAt(integers, first) !== NULL || cellAt(numbers, first) === NULL)) first++;
  if (first === rows) return 0;
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(numbers, row);
    setCell(result, row, cell === NULL || cellAt(integers, row) !== NULL ? NULL : floatCell(floatOfNumber(cell)));
  }
  return result;
}

/** Each row has an integer, a float or neither. */
export function joinNumberParts(integers: Column, floats: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const integer = cellAt(integers, row);
    const float = cellAt(floats, row);
    const at = scratch(NUMBER_BYTES);
    if (float === NULL) setCell(result, row, integer === NULL ? NULL : numberOfInteger(at, integer));
    else setCell(result, row, numberOfFloat(at, floatOf(float)));
  }
  return result;
}

/** The continuous quantile between the values at the ranks below and above it. */
export function interpolate(below: Column, above: Column, counts: Column, fraction: f64, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const low = cellAt(below, row);
    const high = cellAt(above, row);
    const rank = <f64>(cellAt(counts, row) - 1) * fraction;
    const between = floatOf(low) + (floatOf(high) - floatOf(low)) * (rank - floor(rank));
    setCell(result, row, low === high ? low : floatCell(between));
  }
  return result;
}
