// What a group's cell does with a value. Partial results combine by the same rules, except that counts add up.

import {
  Column,
  ColumnList,
  cellAt,
  columnAt,
  isSpan,
  lengthOf,
  NULL,
  RecordList,
  Selection,
  setCell,
  span,
  startOf,
  wordAt,
} from '../base/cells';
import { newColumn, roundUpToWord } from '../base/memory';
import { COUNT, FAULT_SUM_OVERFLOW, FLOAT, MIN, SUM, SUM_BODY, SUM_HEAD } from '../codes';
import { checkedSum } from '../columns/arithmetic';
import { compareCells } from '../columns/logic';
import { fail } from '../host';
import { SLICE_ROWS } from './keys';
import { cellsOf } from './record';
import { Store } from './store';
import { addFloats, addIntegers } from './sums';
import { addToSets, isSet } from './value-sets';

/** Takes some rows of a list of columns into the cells of each row's record. A column whose address is 0 is all NULL. */
export function aggregate(table: Store, records: usize, values: usize, first: usize, end: usize): void {
  const layout = table.layout;
  for (let cell: usize = 0; cell < layout.cellCount; cell++) {
    const role = columnAt(layout.columns, cell).flags;
    const type = columnAt(layout.columns, cell).type;
    const column = columnAt(values, cell).cells;
    const offset = cellsOf(0) + cell * 8;
    if (column === 0) continue;
    if (role === COUNT) countValues(records, offset, column, first, end);
    else if (role === SUM) sumIntegers(records, offset, column, first, end);
    else if (isSet(role))
      addToSets(table.sets, records + first * 4, offset, column + first * 8, type, role, end - first);
    else if (role === SUM_HEAD) addIntegers(table.arena, records, offset, column, first, end);
    else if (role === SUM_BODY) addFloats(table.arena, records, offset - 8, column, first, end);
    else if (!isSpan(type) && type !== FLOAT) keepExtremes(records, offset, column, first, end, role === MIN);
    else {
      for (let row = first; row < end; row++) {
        const at = wordAt(records, row) + offset;
        const before = load<i64>(at);
        const after = combine(role, type, before, cellAt(column, row));
        store<i64>(at, isSpan(type) && after !== before ? replaceText(table, before, after) : after);
      }
    }
  }
}

/** For rows whose records are known already. */
export function aggregateRows(table: Store, records: RecordList, values: ColumnList, rows: usize): void {
  for (let first: usize = 0; first < rows; first += SLICE_ROWS)
    aggregate(table, records, values, first, min(first + SLICE_ROWS, rows));
}

function countValues(records: usize, offset: usize, column: usize, first: usize, end: usize): void {
  for (let row = first; row < end; row++) {
    const at = wordAt(records, row) + offset;
    store<i64>(at, load<i64>(at) + <i64>(cellAt(column, row) !== NULL));
  }
}

/** Overflow is noted without a branch, and told at the end. */
function sumIntegers(records: usize, offset: usize, column: usize, first: usize, end: usize): void {
  let overflows: i64 = 0;
  for (let row = first; row < end; row++) {
    const at = wordAt(records, row) + offset;
    const value = cellAt(column, row);
    if (value === NULL) continue;
    const state = load<i64>(at);
    const sum = select<i64>(0, state, state === NULL);
    const total = sum + value;
    // The second term has its top bit set for NULL alone.
    overflows |= ((total ^ sum) & (total ^ value)) | (total & -total);
    store<i64>(at, total);
  }
  if (overflows < 0) fail(FAULT_SUM_OVERFLOW, 0);
}

/** NULL is the least integer, so it loses to any maximum. Negated, it loses to any minimum. */
function keepExtremes(records: usize, offset: usize, column: usize, first: usize, end: usize, isLeast: bool): void {
  const sign: i64 = isLeast ? -1 : 1;
  for (let row = first; row < end; row++) {
    const at = wordAt(records, row) + offset;
    const value = cellAt(column, row);
    if (value * sign > load<i64>(at) * sign) store<i64>(at, value);
  }
}

// @inline
function sumOfIntegers(sum: i64, value: i64): i64 {
  if (value === NULL) return sum;
  const total = checkedSum(select<i64>(0, sum, sum === NULL), value);
  if (total === NULL) fail(FAULT_SUM_OVERFLOW, 0);
  return total;
}

/** For counts, sums of integers and extremes. */
// @inline
export function combine(role: i32, type: i32, state: i64, value: i64): i64 {
  if (role <= SUM) return sumOfIntegers(state, value);
  if (value === NULL) return state;
  if (state === NULL) return value;
  const order = compareCells(type, value, state);
  return (role === MIN ? order < 0 : order > 0) ? value : state;
}

/** Reuses the old text's space where it can: the maximum of rising input changes with every row. */
function replaceText(table: Store, old: i64, text: i64): i64 {
  if (old === NULL || lengthOf(text) > roundUpToWord(lengthOf(old))) return table.keep(text);
  memory.copy(startOf(old), startOf(text), lengthOf(text));
  return span(startOf(old), startOf(old) + lengthOf(text));
}

/**
 * Distinct counts and quantiles keep each distinct text or number of a group as a record in a second table, whose key is a
 * prefix and the value. This gives the prefixes: a group's address, and which of its sets of values is meant.
 */
export function distinctPrefixes(records: RecordList, selection: Selection, set: usize, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++)
    setCell(result, row, ((<i64>wordAt(records, wordAt(selection, row))) << 16) | <i64>set);
  return result;
}
