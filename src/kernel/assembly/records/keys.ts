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

/** As a fraction of 2^64. Multiplying by it spreads a word over the product's top bits. */
export const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;

const PRESENT: u32 = 1;
const LAST: u32 = 0xff;
const ESCAPE: u32 = 1;

/** Keys are encoded and looked up this many at a time, so that all they touch stays in the first-level cache. */
export const SLICE_ROWS: usize = 256;
/** An encoded key is followed by zeros up to a multiple of this, so that loops over short keys run exactly once. */
const STEP: usize = 32;

const encoded = new ByteList();
const KEY_SPANS = memory.data(<i32>SLICE_ROWS * 8, 16);

/**
 * Encodes a slice of rows, and gives a column of the keys' spans. `lead` bytes are left free at the start of each, for a
 * hash. The values' order is then of no use, so loose ones need no rank.
 */
export function encodeKeys(columns: usize, columnCount: usize, first: usize, rows: usize, lead: usize): usize {
  let isRanked = false;
  for (let index: usize = 0; index < columnCount; index++)
    if (columnAt(columns, index).type === LOOSE) isRanked = lead === 0;
  // Two copies of the loop, so that keys with no rank do not pay for it.
  if (isRanked) encodeRows(true, columns, columnCount, first, rows, 0);
  else encodeRows(false, columns, columnCount, first, rows, lead);
  return KEY_SPANS;
}

// @inline
function encodeRows(isRanked: bool, columns: usize, columnCount: usize, first: usize, rows: usize, lead: usize): void {
  let key = encoded.reserve(rows * (lead + STEP) + mostKeyBytes(columns, columnCount, first, rows));
  for (let row: usize = 0; row < rows; row++) {
    let at = key + lead;
    for (let index: usize = 0; index < columnCount; index++) {
      const column = columnAt(columns, index);
      const cell = cellAt(column.cells, first + row);
      at = isSpan(column.type) ? encodeSpan(at, cell, column, isRanked) : encodeWord(at, cell, column);
    }
    v128.store(at, i8x16.splat(0));
    v128.store(at, i8x16.splat(0), 16);
    setCell(KEY_SPANS, row, span(key, roundUpToWord(at)));
    key += lead + ((at - key - lead + STEP - 1) & ~(STEP - 1));
  }
}

function mostKeyBytes(columns: usize, columnCount: usize, first: usize, rows: usize): usize {
  let bytes = <u64>(rows * columnCount * 8);
  for (let index: usize = 0; index < columnCount; index++) {
    const column = columnAt(columns, index);
    if (!isSpan(column.type)) continue;
    for (let row = first; row < first + rows; row++) bytes += lengthOf(cellAt(column.cells, row)) * 2;
  }
  return blockSize(bytes);
}

// @inline
function encodeWord(at: usize, cell: i64, column: ColumnEntry): usize {
  let order = (column.type === FLOAT && cell !== NULL ? floatOrder(cell) : cell) ^ NULL;
  if (column.flags !== 0) {
    // NULL is 0 and the values are 1 and up: negating reverses the values alone, and one less moves NULL last.
    if (column.flags & DESCENDING) order = -order;
    if (column.flags & NULLS_LAST) order -= 1;
  }
  store<i64>(at, bigEndian(order));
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

/** For a key as `encodeKeys` leaves it. Two lanes keep the multiplier busy; the top bits are the best. */
// @inline
export function hashKey(start: usize, end: usize): u64 {
  const OTHER: u64 = 0xc2b2ae3d27d4eb4f;
  let even: u64 = 0;
  let odd: u64 = 0;
  for (let at = start; at < end; at += STEP) {
    even = rotl((rotl((even ^ load<u64>(at)) * GOLDEN_RATIO, 29) ^ load<u64>(at, 16)) * GOLDEN_RATIO, 29);
    odd = rotl((rotl((odd ^ load<u64>(at, 8)) * OTHER, 31) ^ load<u64>(at, 24)) * OTHER, 31);
  }
  return (even + odd) * GOLDEN_RATIO;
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
