// Choosing and moving rows.

import { Column, cellAt, NULL, Selection, setCell, setWord, wordAt } from '../base/cells';
import { newColumn, scratch } from '../base/memory';
import { IS_NOT_FALSE, IS_NOT_NULL, IS_NULL, IS_TRUE } from '../codes';

export function newSelection(rows: usize): Selection {
  return scratch(rows * 4);
}

/** Lists the rows that pass a test, and gives their number. */
export function selectRows(column: Column, rows: usize, test: i32, selection: Selection): usize {
  const compared: i64 = test === IS_NULL || test === IS_NOT_NULL ? NULL : test === IS_NOT_FALSE ? 0 : 1;
  const wantsEqual = test === IS_TRUE || test === IS_NULL;
  let count: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    setWord(selection, count, row);
    count += <usize>((cellAt(column, row) === compared) === wantsEqual);
  }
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
