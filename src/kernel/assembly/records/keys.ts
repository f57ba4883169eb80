// A key is a row's values as bytes that sort as the values do. Hashing, sorting and merging then know nothing of types.
//
//   integer, float   8 bytes, big-endian, shifted so that NULL is the least value or the greatest
//   text             | 01 | its bytes, with 00 as 01 01 and 01 as 01 02 | 00 |        NULL: | 00 | or | ff |
//   number           | 01 | its ten bytes |                                           NULL: likewise
//   loose            | its rank, as in base/loose.ts | its bytes, as for text | 00 |  NULL: likewise, and blanks beside it
//
// A descending column has its bytes inverted. No key is a prefix of another, so each is padded with zeros to whole
// 8-byte words, and handled a word at a time.

import { byteAt, writeByte } from '../base/ascii';
import {
  bigEndian,
  Column,
  ColumnEntry,
  cellAt,
  columnAt,
  endOf,
  floatOrder,
  isSpan,
  lengthOf,
  NULL,
  setCell,
  setWord,
  span,
  startOf,
  wordAt,
} from '../base/cells';
import { BLANK, invert, skipRank, writeRank } from '../base/loose';
import { ByteList, blockSize, newColumn, roundUpToWord } from '../base/memory';
import { NUMBER_BYTES } from '../base/numbers';
import { atMost, findEither, matches16 } from '../base/search';
import { DESCENDING, FLOAT, LOOSE, NULLS_LAST, NUMBER } from '../codes';

const PRESENT: u32 = 1;
const LAST: u32 = 0xff;
export const ESCAPE: u32 = 1;

/** Keys are encoded and looked up this many at a time, so that all they touch stays in the first-level cache. */
export const SLICE_ROWS: usize = 256;
/** Texts are copied and compared so many bytes at a time, so that loops over short keys run exactly once. */
const STEP: usize = 32;

const encoded = new ByteList();
const KEY_SPANS = memory.data(<i32>SLICE_ROWS * 8, 16);

/**
 * Encodes a slice of rows, and gives a column of the keys' spans. `selection` lists the rows, counted from `first`, or
 * is 0 for all. `lead` bytes are left free at the start of each key, for a hash. The values' order is then of no use, so
 * loose ones need no rank.
 */
export function encodeKeys(
  columns: usize,
  columnCount: usize,
  first: usize,
  selection: usize,
  rows: usize,
  lead: usize,
): usize {
  let key = encoded.reserve(rows * (lead + STEP) + mostKeyBytes(columns, columnCount, first, selection, rows));
  for (let place: usize = 0; place < rows; place++) {
    const row = first + rowAt(selection, place);
    let at = key + lead;
    for (let index: usize = 0; index < columnCount; index++) {
      const column = columnAt(columns, index);
      const cell = cellAt(column.cells, row);
      at = isSpan(column.type) ? encodeSpan(at, cell, column, lead === 0) : encodeWord(at, cell, column);
    }
    v128.store(at, i8x16.splat(0));
    setCell(KEY_SPANS, place, span(key, roundUpToWord(at)));
    key = roundUpToWord(at);
  }
  return KEY_SPANS;
}

// @inline
function rowAt(selection: usize, place: usize): usize {
  return selection === 0 ? place : wordAt(selection, place);
}

function mostKeyBytes(columns: usize, columnCount: usize, first: usize, selection: usize, rows: usize): usize {
  let bytes = <u64>(rows * columnCount * 8);
  for (let index: usize = 0; index < columnCount; index++) {
    const column = columnAt(columns, index);
    if (!isSpan(column.type)) continue;
    for (let place: usize = 0; place < rows; place++)
      bytes += lengthOf(cellAt(column.cells, first + rowAt(selection, place))) * 2;
  }
  return blockSize(bytes);
}

/** An unsigned word that sorts as a cell of eight bytes does, with NULL as 0. */
// @inline
export function orderOf(cell: i64, isFloat: bool): u64 {
  return (isFloat && cell !== NULL ? floatOrder(cell) : cell) ^ NULL;
}

/** The eight bytes that such a cell has in a key. */
// @inline
export function keyWord(cell: i64, isFloat: bool, flags: i32): i64 {
  let order = orderOf(cell, isFloat);
  if (flags !== 0) {
    // NULL is 0 and the values are 1 and up: negating reverses the values alone, and one less moves NULL last.
    if (flags & DESCENDING) order = -order;
    if (flags & NULLS_LAST) order -= 1;
  }
  return bigEndian(order);
}

// @inline
function encodeWord(at: usize, cell: i64, column: ColumnEntry): usize {
  store<i64>(at, keyWord(cell, column.type === FLOAT, column.flags));
  return at + 8;
}

// @inline
function encodeSpan(at: usize, cell: i64, column: ColumnEntry, isRanked: bool): usize {
  if (cell === NULL) return writeByte(at, column.flags & NULLS_LAST ? LAST : 0);
  const body = isRanked && column.type === LOOSE ? writeRank(at, cell) : writeByte(at, PRESENT);
  const length = lengthOf(cell);
  let done: usize = 0;
  let lowBytes: u32 = 0;
  do {
    const low = v128.load(startOf(cell) + done);
    const high = v128.load(startOf(cell) + done, 16);
    v128.store(body + done, low);
    v128.store(body + done, high, 16);
    lowBytes = atMost(low, ESCAPE) | (atMost(high, ESCAPE) << 16);
    done += STEP;
  } while (lowBytes === 0 && done < length);
  let end = body + length;
  if (column.type === NUMBER) end = body + NUMBER_BYTES;
  else end = writeByte(done - STEP + ctz(lowBytes) < length ? writeEscaped(body, cell) : end, 0);
  if (column.flags !== 0) applyFlags(at, end, column.flags);
  return end;
}

/** Blanks stay beside NULL, whichever way the other values run. */
// @inline
function applyFlags(start: usize, end: usize, flags: i32): void {
  const kind = byteAt(start);
  if (flags & DESCENDING) invert(start + usize(kind <= BLANK), end);
  if (kind === BLANK && flags & NULLS_LAST) writeByte(start, LAST - 1);
}

function writeEscaped(start: usize, cell: i64): usize {
  let to = start;
  for (let at = startOf(cell); at < endOf(cell); at++) {
    const byte = byteAt(at);
    to = byte <= ESCAPE ? writeByte(writeByte(to, ESCAPE), byte + 1) : writeByte(to, byte);
  }
  return to;
}

/**
 * Decodes the next column of keys, in place, and moves each address past it. The address 0 gives NULL. A span must be
 * ascending.
 */
export function decodeKeys(type: i32, flags: i32, cursors: usize, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const at = wordAt(cursors, row);
    let cell = NULL;
    let next = at + 1;
    if (at === 0) {
      next = 0;
    } else if (!isSpan(type)) {
      const order = bigEndian(load<i64>(at)) + <i64>((flags & NULLS_LAST) !== 0);
      cell = (flags & DESCENDING ? -order : order) ^ NULL;
      if (type === FLOAT && cell !== NULL) cell = floatOrder(cell);
      next = at + 8;
    } else if (byteAt(at) === PRESENT && type === NUMBER) {
      next += NUMBER_BYTES;
      cell = span(at + 1, next);
    } else if (byteAt(at) !== 0 && byteAt(at) !== LAST) {
      const body = skipRank(at);
      let from = findEither(body, usize.MAX_VALUE, 0, ESCAPE);
      let to = from;
      for (; byteAt(from) !== 0; from++)
        to = writeByte(to, byteAt(from) === ESCAPE ? byteAt(++from) - 1 : byteAt(from));
      cell = span(body, to);
      next = from + 1;
    }
    setCell(result, row, cell);
    setWord(cursors, row, next);
  }
  return result;
}

// @inline
export function sameKey(left: usize, right: usize, bytes: usize): bool {
  let done: usize = 0;
  let differing = differences(left, right);
  while (differing === 0 && done + STEP < bytes) {
    done += STEP;
    differing = differences(left + done, right + done);
  }
  return done + ctz(differing) >= bytes;
}

// @inline
function differences(left: usize, right: usize): u32 {
  return ~(matches16(left, v128.load(right)) | (matches16(left + 16, v128.load(right, 16)) << 16));
}
