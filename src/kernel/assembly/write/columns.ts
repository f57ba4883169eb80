// Whole columns as bytes: packed, to pass from one kernel to another, and as Parquet's plain values.
//
// A packed column is | cells | the text of each span, and a zero byte after it | padding to a whole word |
// The zero keeps the halves of a character in two values from passing for UTF-8.

import { Column, cellAt, floatOf, floatOrder, isSpan, lengthOf, NULL, setCell, span, startOf } from '../base/cells';
import { blockSize, copyBytes, newColumn, roundUpToWord } from '../base/memory';
import { DATE, FLOAT } from '../codes';
import { Output } from './rows';

function textBytes(column: usize, rows: usize): usize {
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
    if (cell !== NULL) setCell(column, row, span(at, at + lengthOf(cell)));
    at += lengthOf(cell) + 1;
  }
  return roundUpToWord(at);
}

/** Text is | length: u32 | bytes |, a date has 4 bytes, and the rest have 8. No cell may be NULL. */
export function writePlainValues(output: Output, type: i32, column: Column, rows: usize): void {
  const width: usize = isSpan(type) || type === DATE ? 4 : 8;
  let at = output.bytes.append(rows * width + (isSpan(type) ? textBytes(column, rows) : 0));
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    if (isSpan(type)) {
      store<u32>(at, lengthOf(cell));
      copyBytes(at + width, startOf(cell), lengthOf(cell));
      at += lengthOf(cell);
    } else {
      store<i64>(at, cell);
    }
    at += width;
  }
}

/** A column of two cells: the least and the greatest. NULL and NaN do not count, and text has no such range. */
export function rangeOfColumn(type: i32, column: Column, rows: usize): Column {
  let least = i64.MAX_VALUE;
  let greatest = i64.MIN_VALUE;
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    if (cell === NULL || (type === FLOAT && isNaN(floatOf(cell)))) continue;
    const order = type === FLOAT ? floatOrder(cell) : cell;
    least = min(least, order);
    greatest = max(greatest, order);
  }
  const range = newColumn(2);
  setCell(range, 0, least > greatest ? NULL : type === FLOAT ? floatOrder(least) : least);
  setCell(range, 1, least > greatest ? NULL : type === FLOAT ? floatOrder(greatest) : greatest);
  return range;
}
