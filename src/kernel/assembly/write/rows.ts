// Rows as bytes. The host gives each column a label, the bytes before its value, so that separators, keys and braces
// are all alike here.

import { byteAt, DASH, QUOTE, writeByte, writeWord, ZERO } from '../base/ascii';
import {
  Column,
  ColumnList,
  cellAt,
  columnAt,
  endOf,
  floatOf,
  lengthOf,
  NULL,
  setCell,
  setWord,
  startOf,
  wordAt,
} from '../base/cells';
import { skipDigits } from '../base/digits';
import { ByteList, blockSize, copyBytes, newColumn, scratch } from '../base/memory';
import { floatOfNumber } from '../base/numbers';
import { skipJsonNumber } from '../base/read-number';
import { CSV, DATE, FAULT_PART, FLOAT, INTERVAL, JSON_ROWS, LOOSE, NUMBER, RAW, TEXT, TIME, TSV } from '../codes';
import { fail } from '../host';
import { MOST_GROWTH, writeCsvText, writeJsonText, writeTsvText } from './escape-text';
import { MOST_PRINTED_BYTES, printCell } from './print';

/** Bytes that wait for the host, and for each of their rows | part: u32 | end: u32 | where there are parts. */
@unmanaged
export class Output {
  bytes: ByteList = new ByteList();
  places: ByteList = new ByteList();
}

export function createOutput(): Output {
  return new Output();
}

export function outputStart(output: Output): usize {
  return output.bytes.start;
}

export function outputLength(output: Output): usize {
  return output.bytes.length;
}

export function clearOutput(output: Output): void {
  output.bytes.length = 0;
  output.places.length = 0;
}

/** Room is made for the worst case, which is several times the text, so long rows are written a few at a time. */
const MOST_RESERVED_BYTES: u64 = 32 * 1024 * 1024;

/**
 * The list has one more column than `columnCount`, whose label ends a row. `parts` is a column, of whose cells only
 * the low halves count, or 0.
 */
export function writeRows(
  output: Output,
  encoding: i32,
  columns: ColumnList,
  columnCount: usize,
  rows: usize,
  parts: Column,
): void {
  writeRange(output, encoding, columns, columnCount, 0, rows, parts);
}

function writeRange(
  output: Output,
  encoding: i32,
  columns: usize,
  columnCount: usize,
  first: usize,
  end: usize,
  parts: usize,
): void {
  const most = mostBytes(columns, columnCount, first, end);
  if (most > MOST_RESERVED_BYTES && end - first > 1) {
    const middle = (first + end) >>> 1;
    writeRange(output, encoding, columns, columnCount, first, middle, parts);
    writeRange(output, encoding, columns, columnCount, middle, end, parts);
    return;
  }
  const bytes = output.bytes;
  let at = bytes.reserve(blockSize(most));
  for (let row = first; row < end; row++) {
    for (let index: usize = 0; index < columnCount; index++) {
      const column = columnAt(columns, index);
      copyBytes(at, column.labelStart, column.labelLength);
      at = writeCell(at + column.labelLength, encoding, column.type, cellAt(column.cells, row));
    }
    const ending = columnAt(columns, columnCount);
    copyBytes(at, ending.labelStart, ending.labelLength);
    at += ending.labelLength;
    if (parts === 0) continue;
    const place = output.places.append(8);
    setWord(place, 0, <usize>cellAt(parts, row));
    setWord(place, 1, at - bytes.start);
  }
  bytes.length = at - bytes.start;
}

function mostBytes(columns: usize, columnCount: usize, first: usize, end: usize): u64 {
  let bytes: u64 = 0;
  for (let index: usize = 0; index <= columnCount; index++) {
    const column = columnAt(columns, index);
    bytes += <u64>(end - first) * (column.labelLength + MOST_PRINTED_BYTES);
    if (index === columnCount || column.type < TEXT) continue;
    for (let row = first; row < end; row++) bytes += <u64>lengthOf(cellAt(column.cells, row)) * MOST_GROWTH;
  }
  return bytes;
}

// @inline
function writeCell(at: usize, encoding: i32, type: i32, cell: i64): usize {
  if (encoding === JSON_ROWS) return writeJsonCell(at, type, cell);
  if (cell === NULL) return encoding === CSV ? at : writeByte(at, DASH);
  if (type < TEXT) return printCell(at, type, cell);
  if (encoding === TSV) return writeTsvText(at, startOf(cell), endOf(cell));
  if (encoding !== RAW) return writeCsvText(at, startOf(cell), endOf(cell));
  copyBytes(at, startOf(cell), lengthOf(cell));
  return at + lengthOf(cell);
}

function writeJsonCell(at: usize, type: i32, cell: i64): usize {
  if (cell === NULL) return writeWord(at, 'null');
  if (type === LOOSE && isJsonNumber(startOf(cell), endOf(cell))) return writeTsvText(at, startOf(cell), endOf(cell));
  if (type >= TEXT) return writeJsonText(at, startOf(cell), endOf(cell));
  const isEndless = (type === FLOAT && !isFinite(floatOf(cell))) || (type === NUMBER && !isFinite(floatOfNumber(cell)));
  const isQuoted = isEndless || type === TIME || type === DATE || type === INTERVAL;
  return isQuoted ? writeByte(printCell(writeByte(at, QUOTE), type, cell), QUOTE) : printCell(at, type, cell);
}

function isJsonNumber(start: usize, end: usize): bool {
  const first = start + <usize>(byteAt(start) === DASH);
  const hasLeadingZero = byteAt(first) === ZERO && skipDigits(first, end) > first + 1;
  return start < end && !hasLeadingZero && skipJsonNumber(start, end) === end;
}

/**
 * The part that Hadoop's HashPartitioner picks for each row of an output, taken as a Text key. Its hash starts at 1
 * and takes bytes as signed.
 */
export function hadoopParts(keys: Output, partCount: usize): Column {
  const rows = keys.places.length >>> 3;
  const result = newColumn(rows);
  let at = keys.bytes.start;
  for (let row: usize = 0; row < rows; row++) {
    const end = keys.bytes.start + wordAt(keys.places.start, row * 2 + 1);
    let hash = 1;
    for (; at < end; at++) hash = hash * 31 + <i32>load<i8>(at);
    setCell(result, row, <usize>(hash & i32.MAX_VALUE) % partCount);
  }
  return result;
}

export function checkParts(parts: Column, partCount: usize, rows: usize): void {
  for (let row: usize = 0; row < rows; row++) if (<u64>cellAt(parts, row) >= <u64>partCount) fail(FAULT_PART, row);
}

/** Reorders an output's rows by part, and gives | rows: u32 | end: u32 | for each part. */
export function groupByPart(output: Output, partCount: usize): usize {
  const parts = scratch(partCount * 8);
  const places = output.places;
  const rows = places.length >>> 3;
  memory.fill(parts, 0, partCount * 8);
  let start: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const part = parts + wordAt(places.start, row * 2) * 8;
    const end = wordAt(places.start, row * 2 + 1);
    setWord(part, 0, wordAt(part, 0) + 1);
    setWord(part, 1, wordAt(part, 1) + end - start);
    start = end;
  }
  start = 0;
  for (let part = parts; part < parts + partCount * 8; part += 8) {
    const length = wordAt(part, 1);
    setWord(part, 1, start);
    start += length;
  }
  const mixed = scratch(output.bytes.length);
  memory.copy(mixed, output.bytes.start, output.bytes.length);
  start = 0;
  for (let row: usize = 0; row < rows; row++) {
    const part = parts + wordAt(places.start, row * 2) * 8;
    const end = wordAt(places.start, row * 2 + 1);
    memory.copy(output.bytes.start + wordAt(part, 1), mixed + start, end - start);
    setWord(part, 1, wordAt(part, 1) + end - start);
    start = end;
  }
  return parts;
}
