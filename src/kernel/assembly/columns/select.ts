// Choosing and moving rows.

import { Column, cellAt, NULL, Selection, setCell, setWord, wordAt } from '../base/cells';
import { newColumn, scratch } from '../base/memory';
import { IS_NOT_FALSE, IS_NOT_NULL, IS_NULL, IS_TRUE } from '../codes';

/** For each number of four bits, the places of those that are set. */
const PLACES_OF_BITS = memory.data(16 * 16, 16);
for (let bits: usize = 0; bits < 16; bits++)
  for (let rest = bits, index: usize = 0; rest !== 0; rest &= rest - 1)
    setWord(PLACES_OF_BITS + bits * 16, index++, ctz(rest));

export function newSelection(rows: usize): Selection {
  return scratch(rows * 4);
}

/** Lists the rows that pass a test, four at a time, and gives their number. */
export function selectRows(column: Column, rows: usize, test: i32, selection: Selection): usize {
  const compared: i64 = test === IS_NULL || test === IS_NOT_NULL ? NULL : test === IS_NOT_FALSE ? 0 : 1;
  const flip: u32 = test === IS_TRUE || test === IS_NULL ? 0 : 15;
  const wanted = i64x2.splat(compared);
  const step = i32x4.splat(4);
  let first = i32x4.splat(0);
  let next = selection;
  for (let at = column; at < column + rows * 8; at += 32) {
    const low = i64x2.eq(v128.load(at), wanted);
    const passing = <usize>(i32x4.bitmask(i16x8.narrow_i32x4_s(low, i64x2.eq(v128.load(at, 16), wanted))) ^ flip);
    v128.store(next, i32x4.add(first, v128.load(passing << 4, PLACES_OF_BITS)));
    next += popcnt(passing) << 2;
    first = i32x4.add(first, step);
  }
  // The last step may have looked past the last row.
  let count = (next - selection) >>> 2;
  while (count > 0 && wordAt(selection, count - 1) >= rows) count--;
  return count;
}

/** The rows of `outer` that `inner` selects. */
export function narrowSelection(outer: Selection, inner: Selection, count: usize): Selection {
  const result = newSelection(count);
  for (let row: usize = 0; row < count; row++) setWord(result, row, wordAt(outer, wordAt(inner, row)));
  return result;
}

export function gather(column: Column, selection: Selection, count: usize): Column {
  const result = newColumn(count);
  for (let row: usize = 0; row < count; row++) setCell(result, row, cellAt(column, wordAt(selection, row)));
  return result;
}

/** Puts the cells of selected rows back in their places. */
export function scatter(column: Column, selection: Selection, count: usize, into: Column): void {
  for (let row: usize = 0; row < count; row++) setCell(into, wordAt(selection, row), cellAt(column, row));
}

export function copyColumn(column: Column, rows: usize): Column {
  const result = newColumn(rows);
  memory.copy(result, column, rows << 3);
  return result;
}

/** A column that repeats the cell at an address. */
export function repeatCell(cell: usize, rows: usize): Column {
  const result = newColumn(rows);
  const pair = v128.load64_splat(cell);
  for (let row: usize = 0; row < rows; row += 2) v128.store(result + (row << 3), pair);
  return result;
}

/** Numbers rows by their task and their place in it, which is the order of the input. */
export function numberRows(task: usize, first: f64, rows: usize): Column {
  const result = newColumn(rows);
  const base = ((<i64>task) << 38) + <i64>first;
  for (let row: usize = 0; row < rows; row++) setCell(result, row, base + <i64>row);
  return result;
}
