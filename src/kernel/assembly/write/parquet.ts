// The contents of Parquet's pages, each appended to an output.

import { Column, cellAt, floatOf, floatOrder, isSpan, lengthOf, NULL, setCell, startOf } from '../base/cells';
import { copyBytes, newColumn } from '../base/memory';
import { DATE, FLOAT } from '../codes';
import { negate, testNull } from '../columns/logic';
import { textBytes } from './columns';
import { writeHybrid } from './hybrid';
import { Output } from './rows';

/** A row's definition level is 1 where it has a value. */
export function writeLevels(output: Output, column: Column, rows: usize): void {
  writeHybrid(output, negate(testNull(column, rows), rows), rows, 1);
}

/** | bits of each: u8 | places | */
export function writeDictionaryPlaces(output: Output, places: Column, rows: usize, dictionarySize: usize): void {
  const bits = max<usize>(32 - clz(dictionarySize - 1), 1);
  store<u8>(output.bytes.append(1), bits);
  writeHybrid(output, places, rows, bits);
}

/** | length of the rest: u32 | values | */
export function writeBooleans(output: Output, column: Column, rows: usize): void {
  const bytes = output.bytes;
  const before = bytes.length;
  bytes.append(4);
  writeHybrid(output, column, rows, 1);
  store<u32>(bytes.start + before, bytes.length - before - 4);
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
