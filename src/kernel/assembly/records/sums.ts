// Sums of floats and of numbers, as a group gathers them and as they leave the merge. Each has the two cells of an exact
// sum, a head and a body. The head's column brings the integers, and the body's the floats.

import { Column, cellAt, floatCell, floatOf, NULL, setCell, startOf, wordAt } from '../base/cells';
import { addFloat, addInteger, addSum, rounded, WIDE } from '../base/exact-sum';
import { Arena, newColumn, scratch, scratchArena } from '../base/memory';
import { NUMBER_BYTES, numberOfFloat, numberOfInteger } from '../base/numbers';
import { hasFloats, integerOfWide } from '../base/wide-sum';
import { FAULT_SUM_OVERFLOW } from '../codes';
import { fail } from '../host';

const MERGED_SUM = memory.data(16, 8);

export function addIntegers(
  arena: Arena,
  records: usize,
  offset: usize,
  column: usize,
  first: usize,
  end: usize,
): void {
  for (let row = first; row < end; row++) {
    const value = cellAt(column, row);
    if (value !== NULL) addInteger(wordAt(records, row) + offset, value, arena);
  }
}

export function addFloats(arena: Arena, records: usize, offset: usize, column: usize, first: usize, end: usize): void {
  for (let row = first; row < end; row++) {
    const value = cellAt(column, row);
    if (value !== NULL) addFloat(wordAt(records, row) + offset, floatOf(value), arena);
  }
}

/** Adds a run's sum to a row of the merged columns. */
export function mergeSum(heads: usize, bodies: usize, row: usize, head: i64, body: i64): void {
  setCell(MERGED_SUM, 0, cellAt(heads, row));
  setCell(MERGED_SUM, 1, cellAt(bodies, row));
  addSum(MERGED_SUM, head, body, scratchArena);
  setCell(heads, row, cellAt(MERGED_SUM, 0));
  setCell(bodies, row, cellAt(MERGED_SUM, 1));
}

export function floatsOfSums(heads: Column, bodies: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const head = cellAt(heads, row);
    setCell(result, row, head === NULL ? NULL : floatCell(rounded(head, cellAt(bodies, row))));
  }
  return result;
}

export function numbersOfSums(heads: Column, bodies: Column, rows: usize): Column {
  const result = newColumn(rows);
  const numbers = scratch(rows * NUMBER_BYTES);
  for (let row: usize = 0; row < rows; row++)
    setCell(result, row, numberOfSum(numbers + row * NUMBER_BYTES, cellAt(heads, row), cellAt(bodies, row), row));
  return result;
}

// @inline
function numberOfSum(at: usize, head: i64, body: i64, row: usize): i64 {
  if (head === NULL) return body === NULL ? NULL : numberOfInteger(at, body);
  if (head !== WIDE || hasFloats(startOf(body))) return numberOfFloat(at, rounded(head, body));
  const integer = integerOfWide(startOf(body));
  if (integer === NULL) fail(FAULT_SUM_OVERFLOW, row);
  return numberOfInteger(at, integer);
}
