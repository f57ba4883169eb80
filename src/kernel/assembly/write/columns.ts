// Whole columns as bytes, to pass from one kernel to another.
//
// A packed column is | cells | the text of each span, and a zero byte after it | padding to a whole word |
// The zero keeps the halves of a character in two values from passing for UTF-8.

import { Column, cellAt, isSpan, lengthOf, NULL, setCell, span, startOf } from '../base/cells';
import { blockSize, copyBytes, roundUpToWord } from '../base/memory';
import { Output } from './rows';

export function textBytes(column: Column, rows: usize): usize {
  let bytes: u64 = 0;
  for (let row: usize = 0; row < rows; row++) bytes += lengthOf(cellAt(column, row));
  return blockSize(bytes);
}

export function packColumn(output: Output, type: i32, column: Column, rows: usize): void {
  const length = roundUpToWord((rows << 3) + (isSpan(type) ? textBytes(column, rows) + rows : 0));
  const start = output.bytes.append(length);
  memory.copy(start, column, rows << 3);
  if (!isSpan(type)) return;
  let at = start + (rows << 3);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    copyBytes(at, startOf(cell), lengthOf(cell));
    at += lengthOf(cell);
    store<u8>(at++, 0);
  }
  store<u64>(at, 0);
}

/** Points the spans of a packed column at its own text, and gives its end. */
export function unpackColumn(type: i32, column: Column, rows: usize): usize {
  let at = column + (rows << 3);
  if (!isSpan(type)) return at;
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    setCell(column, row, select(NULL, span(at, at + lengthOf(cell)), cell === NULL));
    at += lengthOf(cell) + 1;
  }
  return roundUpToWord(at);
}
